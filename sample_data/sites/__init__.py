"""The invented sites that can be simulated."""

from clickscape.sample_data.sites.saas import SAAS

SITES = {"saas": SAAS}
