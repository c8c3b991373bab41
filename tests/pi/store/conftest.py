from random import Random

import pytest

from pi.store.shelf import Shelf


@pytest.fixture
def reopen(tmp_path, toy_game):
    """Closes the shelf and opens it again, as a restart does."""
    shelves = []

    def restart():
        for shelf in shelves:
            shelf.close()
        shelves.append(Shelf(tmp_path, Random(len(shelves))))
        return shelves[-1]

    yield restart
    for shelf in shelves:
        shelf.close()


@pytest.fixture
def shelf(reopen):
    return reopen()


@pytest.fixture
def campaign(shelf, toy_game):
    campaign = shelf.create("Friday night", toy_game)
    for command in campaign.now.position.game.demo:
        campaign.apply(command)
    return campaign


@pytest.fixture
def throw(campaign):
    def answer(value=None, evidence=None):
        fields = {"dice": [value]} if value else {"virtual": True}
        prompt = campaign.now.position.prompts[0].id
        return campaign.apply({"do": "answer", "prompt": prompt, **fields}, evidence)

    return answer
