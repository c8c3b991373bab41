import json

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.effects import apply_effects, effects_between, reverse_effects

keys = st.sampled_from("abcd")
values = st.recursive(
    st.none() | st.integers(0, 3) | keys,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner),
    max_leaves=12,
)
states = st.dictionaries(keys, values)


@settings(derandomize=True, database=None, deadline=None)
@given(states, states)
def test_effects_lead_from_any_state_to_any_other_and_back(before, after):
    untouched = json.dumps(before)
    effects = json.loads(json.dumps(effects_between(before, after)))
    assert apply_effects(before, effects) == after
    assert json.dumps(before) == untouched
    assert apply_effects(after, reverse_effects(effects)) == before


def test_effects_hold_only_what_changed():
    before = {"cast": {"a": {"damage": 0, "name": "Ana"}}, "lines": ["one"]}
    after = {"cast": {"a": {"damage": 2, "name": "Ana"}}, "lines": ["one", "two"]}
    assert effects_between(before, after) == [
        [["cast", "a", "damage"], 0, 2],
        [["lines"], 1, [], ["two"]],
    ]


def test_undoing_a_removal_puts_the_key_back_in_its_place():
    before, after = {"a": 1, "b": 2, "c": 3}, {"a": 1, "c": 3}
    assert list(apply_effects(after, reverse_effects(effects_between(before, after)))) == list(
        before
    )
