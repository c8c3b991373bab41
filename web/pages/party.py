from flask import Blueprint

blueprint = Blueprint("party", __name__)
