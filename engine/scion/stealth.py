"""Hiding, and who has lost sight of whom."""

from engine.errors import IllegalCommandError
from engine.game import Handlers
from engine.scion.actions import Action
from engine.scion.clock import MISCELLANEOUS, start_rolled, take_action
from engine.scion.combatant import Combatant
from engine.scion.commands import Sneak
from engine.scion.dice import Term
from engine.scion.pools import add_extras, announce_pool, trait_roll
from engine.scion.state import ScionState, ScionStep

HIDING_IN_BATTLE_DICE = 2
AIM_LOST_AFTER_TICKS = 3

handlers = Handlers()


def sees_through(watcher: Combatant, hider: Combatant) -> bool:
    return bool(watcher.perk("sees_magic") and hider.perk("hides_by_magic"))


def can_see(who: Combatant, target: Combatant) -> bool:
    return not target.hidden and who.id not in target.body.unseen_by


def check_in_sight(who: Combatant, target: Combatant) -> None:
    if target is who:
        raise IllegalCommandError(f"{who.name} needs a target other than themselves.")
    if target.away:
        raise IllegalCommandError(f"{target.name} is not in this scene.")
    if target.hidden:
        raise IllegalCommandError(f"{target.name} is hidden from the players: reveal them first.")
    if not can_see(who, target):
        raise IllegalCommandError(f"{who.name} does not know where {target.name} is.")


def come_out(state: ScionState, hider: Combatant) -> None:
    """Everyone sees the hider again. An Aim does not survive three ticks without a target."""
    if not hider.body.unseen_by:
        return
    if (state.tick or 0) - hider.body.unseen_since >= AIM_LOST_AFTER_TICKS:
        for watcher in map(state.characters.__getitem__, hider.body.unseen_by):
            if watcher.aim and watcher.aim.target == hider.id:
                watcher.aim = None
    hider.change(unseen_by=())


@handlers
def sneak(step: ScionStep, command: Sneak) -> None:
    state, who = step.state, step.state.character(command.who)
    more = start_rolled(step, command, f"{who.name} hides")
    if state.battle:
        more.append(Term("in battle", -HIDING_IN_BATTLE_DICE))
    roll = trait_roll(
        state, who, "dexterity", "stealth", reason="to hide", more=more, reflexive=False
    )
    add_extras(step, roll, command)
    announce_pool(step, roll, needs_dice=True)
    action = Action(purpose="sneak", actor=who.id, rolls=[roll], virtual=command.virtual)
    named = [state.character(each) for each in dict.fromkeys(command.against) if each != who.id]
    for watcher in named or state.opponents(who):
        if sees_through(watcher, who):
            step.say(f"{watcher.name} sees through magic, and needs no roll.", secret=who.hidden)
            continue
        notice = watcher.perk_terms("notice")
        watch = trait_roll(state, watcher, "perception", "awareness", more=notice)
        # Asking the players to roll against a hidden NPC would give it away.
        watch.secret |= who.hidden
        announce_pool(step, watch)
        action.rolls.append(watch)
    come_out(state, who)
    take_action(step, who, MISCELLANEOUS._replace(name="Hide"), beside=command.beside)
    state.actions.append(action)


def conclude_sneak(step: ScionStep, action: Action) -> None:
    """A watcher must beat the hider: on a tie the hider stays hidden."""
    state, hider = step.state, step.state.characters[action.actor]
    hiding, *watches = action.rolls
    lost = [each for each in watches if not hiding.botched and each.score <= hiding.score]
    hider.change(unseen_by=tuple(each.who for each in lost), unseen_since=state.tick or 0)
    watchers = (state.characters[each] for each in hider.body.unseen_by)
    names = ", ".join(each.name for each in watchers if not each.hidden)
    text = f"{hider.name} is hidden from {names}." if names else f"{hider.name} is still in sight."
    step.say(text, kind="verdict", secret=hider.hidden)
