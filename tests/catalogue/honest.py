"""Honest play: people's timing on each kind of device, over each kind of network."""

from speedbonbon.engine import Mode
from tests.catalogue import hands, networks
from tests.catalogue.stage import INPUT_LOG, PLACEMENT_LOG, WITNESSED
from tests.service.harness import DAY, MINUTE, SECOND

_DAYS = 4


def _changed(change):
    return lambda account, random: change(hands.person(account, random), random)


DEVICES = {
    "keyboard": hands.person,
    "keyboard, pieces matched by number of keys": hands.person_by_key_count,
    "key repeat of 0 or 33 ms": _changed(lambda h, r: hands.repeating(h, r.choice([0, 33]))),
    "swipes at 60 Hz": _changed(lambda h, r: hands.on_clock(hands.repeating(h, 17), 1000 / 60)),
    "clock of 16.7 ms": _changed(lambda h, r: hands.on_clock(h, 1000 / 60)),
    "clock of 100 ms": _changed(lambda h, r: hands.on_clock(h, 100)),
    "soft drop with a held key": _changed(lambda h, r: hands.soft_dropping(h, r.choice([0, 33]))),
    "never drops": _changed(lambda h, r: hands.never_dropping(h)),
    "mashes the drop key to give up": _changed(
        lambda h, r: hands.switching(h, r.randint(10, 90), hands.mashing(r.choice([1, 33, 125])))
    ),
}


def _with_breaks(random):
    """The log shows a pause, but not a sleep."""
    stops = {random.randrange(100): random.uniform(3 * SECOND, 20 * MINUTE) for _ in range(4)}
    return {
        "network": networks.MOBILE,
        "stop_ms": lambda pair: stops.get(pair, 0),
        "logs_stops": random.random() < 0.5,
    }


CONNECTIONS = {
    "not witnessed, placement log": (PLACEMENT_LOG, lambda random: {}),
    "not witnessed, input log": (INPUT_LOG, lambda random: {}),
    "wired": (WITNESSED, lambda random: {"network": networks.WIRED}),
    "mobile": (WITNESSED, lambda random: {"network": networks.MOBILE}),
    "poor": (WITNESSED, lambda random: {"network": networks.POOR}),
    "mobile with three outages": (WITNESSED, lambda r: {"network": networks.with_tunnels(r)}),
    "mobile with four pauses or sleeps": (WITNESSED, _with_breaks),
}


def honest_script(account, device, connection):
    async def script(player):
        random = player.random
        clock_rate = random.uniform(0.995, 1.005)
        await player.timeline.wait(random.randrange(_DAYS) * DAY)
        return await player.play_through(
            DEVICES[device](account, random),
            mode=random.choice([Mode.DAILY, Mode.ENDLESS]),
            pairs=random.randint(40, 250),
            speed=lambda pair: clock_rate,
            cadence=random.choice([1, 1, 4, 8]),
            **CONNECTIONS[connection][1](random),
        )

    return script
