from flask import Blueprint

blueprint = Blueprint("rig", __name__)
