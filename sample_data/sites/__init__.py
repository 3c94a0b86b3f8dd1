"""The invented sites that can be simulated."""

from clickscape.sample_data.sites.saas import SAAS
from clickscape.sample_data.sites.shop import SHOP

SITES = {"saas": SAAS, "shop": SHOP}
