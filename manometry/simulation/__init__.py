"""Simulated recordings with known truth."""

from manometry.simulation.conditions import PATTERNS, Conditions
from manometry.simulation.foreign import simulate_foreign
from manometry.simulation.simulate import Simulation, simulate_activities, simulate_day, simulate_study

__all__ = [
    "PATTERNS",
    "Conditions",
    "Simulation",
    "simulate_activities",
    "simulate_day",
    "simulate_foreign",
    "simulate_study",
]
