"""Simulated event logs of invented sites. No real person or site is in them."""

from clickscape.sample_data.files import write_simulation
from clickscape.sample_data.simulator import Simulation, simulate
from clickscape.sample_data.sites import SITES

__all__ = ["SITES", "Simulation", "simulate", "write_simulation"]
