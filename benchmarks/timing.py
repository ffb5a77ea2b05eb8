"""How every benchmark measures and reports."""

import statistics
import time


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def medians(actions, rounds=5, measure=seconds):
    """Time {name: action} in turns, so that a noisy moment hits them all alike."""
    times = {name: [] for name in actions}
    for _ in range(rounds):
        for name, action in actions.items():
            times[name].append(measure(action))
    return {name: statistics.median(values) for name, values in times.items()}


def show(name, value, unit=""):
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    print(f"{name:<58}{figure:>10} {unit}", flush=True)


def show_ratio(name, ratio, *, at_least=None, at_most=None):
    if at_least is not None:
        goal = f"(goal: at least {at_least}; {'met' if ratio >= at_least else 'MISSED'})"
    elif at_most is not None:
        goal = f"(goal: at most {at_most}; {'met' if ratio <= at_most else 'MISSED'})"
    else:
        goal = ""
    show(name, ratio, f"x {goal}")
