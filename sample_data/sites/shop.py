"""An invented shop: a deep catalogue, state in query strings, short visits, and personas of very unequal size."""

import zlib

from clickscape.sample_data.site import Control, Field, Form, Page, Persona, Section, Site, slug

HEADER = "DIV#shop HEADER.masthead DIV.css-{generated}"
MAIN = "DIV#shop MAIN DIV.Layout_content__{generated}"
TILE = f"{MAIN} UL.product-grid LI.sc-{{generated}} A.product-tile"
EMAIL = ("shopper{number}@example.com",)
PASSWORD = ("made-up-password-{number}",)

# Department, aisle, shelf.
CATALOGUE: dict[str, dict[str, tuple[str, ...]]] = {
    "Clothing": {
        "Women": ("Dresses", "Jeans", "Jackets"),
        "Men": ("Shirts", "Trousers", "Coats"),
        "Shoes": ("Trainers", "Boots"),
    },
    "Home": {
        "Kitchen": ("Pans", "Knives", "Coffee makers"),
        "Furniture": ("Sofas", "Desks", "Lamps"),
        "Garden": ("Planters", "Barbecues"),
    },
    "Electronics": {
        "Computers": ("Laptops", "Monitors", "Keyboards"),
        "Audio": ("Headphones", "Speakers"),
        "Photography": ("Cameras", "Lenses"),
    },
    "Outdoors": {"Camping": ("Tents", "Sleeping bags", "Backpacks"), "Cycling": ("Bicycles", "Helmets")},
    "Toys": {"Games": ("Board games", "Puzzles"), "Building": ("Model kits", "Wooden blocks")},
}
RANGES = ("Classic", "Everyday", "Compact", "Premium", "Recycled", "Lightweight", "Deluxe", "Essential")
SHELVES = [
    (department, aisle, shelf)
    for department, aisles in CATALOGUE.items()
    for aisle, shelves in aisles.items()
    for shelf in shelves
]


def _listings() -> tuple[Page, ...]:
    branches = dict.fromkeys(shelf[:depth] for depth in (1, 2, 3) for shelf in SHELVES)
    return tuple(Page("/c/" + "/".join(map(slug, branch)), branch[-1], branch[0]) for branch in branches)


def _products(path: str, title: str) -> tuple[Page, ...]:
    """A page for each product, from templates of its path and title."""
    pages = []
    for name, department in ((f"{line} {shelf.lower()}", top) for line in RANGES for top, _, shelf in SHELVES):
        sku = f"{department[:2].upper()}{zlib.crc32(name.encode()) % 1_000_000:06}"
        pages.append(Page(path.format(slug=slug(name), sku=sku), title.format(name=name), department))
    return tuple(pages)


SORT = Control("Sort by", f"{MAIN} DIV.toolbar SELECT.sort-order")
PRICE_FILTER = Control("Price", f"{MAIN} ASIDE.facets INPUT.price-slider", error="RangeError: Invalid array length")

SECTIONS = (
    Section(
        "home",
        Control("Home", f"{HEADER} A.brand"),
        (Page("/", "Welcome"),),
        (
            Control("Next", f"{MAIN} DIV.banner BUTTON.banner-next"),
            Control("New this week", f"{MAIN} DIV.banner BUTTON.new-arrivals"),
        ),
    ),
    Section(
        "category",
        Control("Shop by department", f"{HEADER} NAV.mega-menu A.department"),
        _listings(),
        (
            Control("Show more", f"{MAIN} BUTTON.load-more"),
            Control("Colour", f"{MAIN} ASIDE.facets LABEL.colour-facet"),
            SORT,
            PRICE_FILTER,
        ),
        onward=f"{MAIN} ASIDE.facets A.subcategory",
        stay=0.35,
        dwell=10,
        queries=("", "", "", "page=2", "page=3", "sort=newest", "colour=blue", "colour=black&sort=popular"),
    ),
    Section(
        "product",
        Control("View product", TILE),
        _products("/p/{slug}/{sku}", "{name}"),
        (
            Control("Next photo", f"{MAIN} DIV.gallery BUTTON.gallery-next"),
            Control("Choose an option", f"{MAIN} DIV.buy-box SELECT.variant"),
            Control(
                "Zoom", f"{MAIN} DIV.gallery IMG.css-{{generated}}", error="TypeError: zoom.open is not a function"
            ),
            Control("Specifications", f"{MAIN} DIV.details SUMMARY.specifications"),
        ),
        onward=f"{MAIN} DIV.recommended A.similar-product",
        stay=0.25,
        dwell=16,
        queries=("", "", "variant=1", "variant=2"),
    ),
    Section(
        "reviews",
        Control("Read reviews", f"{MAIN} DIV.buy-box A.star-rating"),
        _products("/p/{slug}/{sku}/reviews", "Reviews: {name}"),
        (
            Control("Most critical", f"{MAIN} DIV.reviews BUTTON.critical-first"),
            Control("Helpful", f"{MAIN} DIV.reviews BUTTON.review-helpful"),
        ),
        dwell=30,
        queries=("", "", "stars=1", "page=2"),
    ),
    Section(
        "compare",
        Control("Compare", f"{MAIN} DIV.buy-box BUTTON.add-to-compare"),
        (Page("/compare?items={number}", "Compare products"),),
        (Control("Differences only", f"{MAIN} TABLE.comparison LABEL.differences"),),
        dwell=25,
    ),
    Section(
        "sale",
        Control("Sale", f"{HEADER} A.sale-link"),
        tuple(Page(f"/sale/{slug(department)}", f"{department} sale", department) for department in CATALOGUE),
        (SORT, PRICE_FILTER, Control("Copy code", f"{MAIN} DIV.voucher BUTTON.copy-voucher")),
        onward=f"{MAIN} NAV.pagination A.next-page",
        stay=0.3,
        queries=("", "sort=price-asc", "discount=50", "sort=price-asc&page=2"),
    ),
    Section(
        "search-page",
        Control("Search", f"{HEADER} BUTTON.open-search"),
        (Page("/search", "Search"),),
        (Control("Recent searches", f"{MAIN} BUTTON.recent-searches"),),
        dwell=0.5,
    ),
    Section(
        "results",
        Control("See all results", f"{MAIN} UL.suggestions A.all-results"),
        tuple(Page(f"/search?q={slug(shelf)}", f"Results for {shelf.lower()}", top) for top, _, shelf in SHELVES),
        (SORT, Control("In stock only", f"{MAIN} ASIDE.facets LABEL.in-stock")),
        onward=f"{MAIN} P.related-searches A.related-search",
        stay=0.2,
        dwell=6,
        queries=("", "", "page=2"),
    ),
    Section(
        "basket",
        Control("Add to basket", f"{MAIN} DIV.buy-box BUTTON#add-to-basket", "added_to_basket"),
        (Page("/basket", "Your basket"),),
        (
            Control("Quantity", f"{MAIN} TABLE.basket SELECT.quantity"),
            Control("Remove", f"{MAIN} TABLE.basket BUTTON.remove-item"),
        ),
    ),
    Section(
        "delivery",
        Control("Checkout", f"{MAIN} A.go-to-checkout"),
        (Page("/checkout/{hash}?step=delivery", "Delivery"),),
        (Control("Express delivery", f"{MAIN} LABEL.express"),),
        dwell=2,
    ),
    Section(
        "pay",
        Control("Continue to payment", f"{MAIN} A.go-to-payment"),
        (Page("/checkout/{hash}?step=payment", "Payment"),),
        (Control("Order summary", f"{MAIN} SUMMARY.order-summary"),),
        dwell=2,
    ),
    Section(
        "gifts",
        Control("Gift ideas", f"{HEADER} A.gifts-link"),
        tuple(
            Page(f"/gifts/{slug(title)}", title)
            for title in ("Gift finder", "Birthday gifts", "Gifts for children", "Gift cards")
        ),
        (
            Control("Under 25", f"{MAIN} DIV.gift-finder BUTTON.budget"),
            Control("Gift wrapping", f"{MAIN} DIV.gift-finder BUTTON.gift-wrap"),
        ),
        onward=f"{MAIN} UL.guides A.gift-guide",
        stay=0.3,
        dwell=14,
    ),
    Section(
        "help",
        Control("Help", "DIV#shop FOOTER A.help-link"),
        tuple(Page(f"/help/{slug(title)}", title) for title in ("Delivery times", "Returns and refunds", "Size guide")),
        (Control("Show the answer", f"{MAIN} SUMMARY.question"),),
        dwell=18,
    ),
    Section(
        "login-page",
        Control("Sign in", f"{HEADER} A.sign-in"),
        (Page("/account/login", "Sign in"),),
        (Control("Forgot your password?", f"{MAIN} A.forgot-password"),),
        dwell=2,
    ),
    Section(
        "orders",
        Control("Your orders", f"{HEADER} A.orders-link"),
        (Page("/account/orders/{number}", "Order details"), Page("/account/orders", "Your orders")),
        (
            Control("Track parcel", f"{MAIN} BUTTON.track-parcel", error="TypeError: Failed to fetch"),
            Control("Receipt", f"{MAIN} A.receipt"),
        ),
        onward=f"{MAIN} TABLE.orders A.order-link",
        stay=0.3,
        private=True,
    ),
    Section(
        "wishlist",
        Control("Save for later", f"{MAIN} BUTTON.save-for-later"),
        (Page("/account/lists/{uuid}", "Wish list"),),
        (Control("Share list", f"{MAIN} BUTTON.share-list"),),
        private=True,
    ),
)

FORMS = (
    Form(
        "login",
        "login-page",
        (Field(f"{MAIN} FORM INPUT#login-email", EMAIL), Field(f"{MAIN} FORM INPUT#login-password", PASSWORD)),
        Control("Sign in", f"{MAIN} FORM BUTTON#login-submit", "logged_in"),
    ),
    Form(
        "search",
        "search-page",
        (Field(f"{MAIN} FORM INPUT#search-query", tuple(shelf.lower() for *_, shelf in SHELVES)),),
        Control("Search", f"{MAIN} FORM BUTTON#search-submit", "searched"),
    ),
    Form(
        "voucher",
        "basket",
        (Field(f"{MAIN} FORM INPUT#voucher-code", ("SAVE10", "WELCOME", "FREEPOST")),),
        Control("Apply", f"{MAIN} FORM BUTTON#voucher-submit", "voucher_applied"),
    ),
    Form(
        "address",
        "delivery",
        (
            Field(f"{MAIN} FORM INPUT#address-email", EMAIL),
            Field(f"{MAIN} FORM INPUT#address-street", ("{number} Example Street",)),
            Field(f"{MAIN} FORM INPUT#address-postcode", ("00000",)),
        ),
        Control("Deliver here", f"{MAIN} FORM BUTTON#address-submit", "address_saved"),
    ),
    Form(
        "card",
        "pay",
        (
            Field(f"{MAIN} FORM INPUT#card-number", ("0000 0000 0000 0000",)),
            Field(f"{MAIN} FORM INPUT#card-expiry", ("01/30", "06/31")),
        ),
        Control("Pay now", f"{MAIN} FORM BUTTON#card-submit", "purchased", "Error: Payment frame is not ready"),
    ),
    Form(
        "return",
        "orders",
        (
            Field(f"{MAIN} FORM INPUT#return-item", ("{number}",)),
            Field(f"{MAIN} FORM INPUT#return-quantity", ("1", "2")),
            Field(f"{MAIN} FORM TEXTAREA#return-reason", ("Too small", "Arrived damaged")),
        ),
        Control("Request a return", f"{MAIN} FORM BUTTON#return-submit", "return_requested"),
    ),
)

PERSONAS = (
    Persona(
        "Window shopper",
        34,
        {"category": 4, "category product": 4, "home category category": 2, "product wishlist": 0.4},
        ("Clothing", "Home"),
        pace=1.1,
        clicking=0.35,
    ),
    Persona(
        "Searcher",
        22,
        {"search results product": 4, "results product": 4, "results": 2, "results product basket": 0.6},
        ("Home", "Electronics", "Outdoors"),
        pace=0.7,
        clicking=0.25,
    ),
    Persona(
        "Bargain hunter",
        17,
        {"sale": 4, "sale product": 4, "sale product basket voucher": 1.2, "category": 0.6},
        ("Clothing", "Outdoors"),
        pace=0.8,
        clicking=0.45,
    ),
    Persona(
        "Researcher",
        12,
        {
            "product reviews": 4,
            "product reviews compare": 3,
            "category product compare": 1.5,
            "results product reviews": 1,
        },
        ("Electronics", "Outdoors"),
        pace=1.5,
        clicking=0.45,
    ),
    Persona(
        "Decided buyer",
        8,
        {"product basket address card": 4, "product basket": 4, "category product basket": 2, "orders": 0.5},
        ("Home", "Clothing", "Toys"),
        pace=0.8,
        clicking=0.25,
    ),
    Persona(
        "Order tracker",
        4.5,
        {"orders": 5, "orders help": 3, "help orders return": 1.5, "product": 0.5},
        ("Clothing", "Electronics"),
    ),
    Persona(
        "Gift giver",
        2.5,
        {"gifts": 3, "gifts product": 4, "gifts product wishlist": 1.5, "product basket help": 1},
        ("Toys", "Home"),
        pace=1.2,
    ),
)

SHOP = Site(
    title="Example Shop",
    origin="https://shop.example.com",
    private_origin="https://shop.example.com",
    sections=SECTIONS,
    forms=FORMS,
    furniture=(
        Control("Menu", f"{HEADER} BUTTON.burger"),
        Control("Close", "DIV#offer-popup BUTTON.close-popup"),
        Control("Back to top", "DIV#shop FOOTER A.back-to-top"),
    ),
    cookie_banner=(
        Control("Allow cookies", "DIV#consent BUTTON#consent-allow"),
        Control("Decline", "DIV#consent BUTTON#consent-decline"),
    ),
    languages={"": 1},
    translations={},
    goal="purchased",
    personas=PERSONAS,
    common_journeys={
        "home": 1.2,
        "product": 0.8,
        "category product": 0.5,
        "results": 0.2,
        "sale": 0.2,
        "product basket address card": 0.15,
    },
    median_events=32,
    # Together these hold a classifier that is given every label at an ARI of about 0.87.
    off_persona=0.045,
    conformity=18,
)
