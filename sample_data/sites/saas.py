"""The demo: an invented company that sells dashboards and reports by subscription."""

from clickscape.sample_data.site import Control, Field, Form, Page, Persona, Section, Site, articles

NAV = "DIV#root HEADER.site-header NAV.css-{generated}"
FOOTER = "DIV#root FOOTER.site-footer UL.footer-links"
MAIN = "DIV#root MAIN.container"
SIDEBAR = "DIV#app ASIDE.Sidebar_root__{generated} NAV"
APP = "DIV#app MAIN.workspace DIV.sc-{generated}"
BUTTON = "BUTTON.Button_root__{generated}"
EMAIL = ("visitor{number}@example.com",)
PASSWORD = ("made-up-password-{number}",)
COMPANY = ("Example Company {number}",)

BLOG = {
    "programming": (
        "Python tips for faster data processing",
        "Debugging JavaScript memory leaks",
        "Rust for C developers",
    ),
    "security": ("How to stop phishing and malware attacks", "Encryption and firewalls explained"),
    "marketing": (
        "Email marketing campaigns that convert",
        "An advertising and branding playbook",
        "SEO for marketers",
    ),
    "finance": ("Accounting and cash flow for small businesses", "Investing in stocks and bonds"),
    "management": ("Leadership and project management for remote teams", "Writing a business strategy"),
    "employment": ("Job interview and resume advice", "Recruiting and hiring your first analyst"),
    "health": ("What sleep and fitness trackers measure", "Nutrition and diet by the numbers"),
    "sports": ("Expected goals in soccer explained", "Basketball statistics for coaches", "Pacing a marathon run"),
    "travel": ("The cheapest time to book flights and hotels", "Planning a backpacking vacation"),
    "games": ("Balancing a multiplayer video game", "What a million chess games reveal"),
    "science": ("Mapping galaxies with telescope data", "A century of climate and weather records"),
    "education": ("Teaching statistics in the school classroom", "Online courses that students finish"),
    "music": ("How jazz and rock songs changed over the decades", "Charting a band's albums and concerts"),
    "cooking": ("Baking better bread with a recipe log", "The world's cuisines in ten ingredients"),
}
STORIES = {
    "finance": ("How a bank speeds up loan approvals", "An insurance company cuts claim fraud"),
    "health": ("A hospital shortens patient waiting times", "Tracking clinical trials at a pharmacy group"),
    "marketing": ("An advertising agency reports to 200 clients",),
    "management": ("A consulting firm plans its projects",),
    "sports": ("A football club fills its stadium",),
    "travel": ("A hotel chain forecasts holiday bookings", "An airline keeps its flights on time"),
    "games": ("A video game studio keeps its players",),
    "education": ("A university helps more students graduate",),
    "science": ("A biology lab shares its genome research",),
}
GUIDES = {
    "programming": ("Build a web app with the JavaScript SDK", "Load data with Python and pandas"),
    "databases": ("Connect a PostgreSQL database", "Write faster SQL queries", "Model a data warehouse"),
    "security": ("Set up single sign-on authentication", "Audit logs and network security"),
    "marketing": ("Measure advertising campaign performance", "Build a sales and marketing funnel"),
    "finance": ("Build a budget and tax report", "Track an investment portfolio"),
    "health": ("Protect medical records in healthcare",),
    "science": ("Analyze physics and chemistry experiments",),
    "education": ("Chart student grades and attendance",),
    "games": ("Build a leaderboard for an online game",),
}
API = {"": ("REST API reference", "API authentication", "Query endpoint", "Webhooks", "Rate limits", "API error codes")}
FEATURES = {"": ("Dashboards", "Scheduled reports", "Alerts", "Data connectors", "Embedded analytics")}
HELP = {
    "": (
        "Reset your password",
        "Fix a failed data sync",
        "Why is my chart empty",
        "Understand your invoice",
        "Export limits",
        "Change a member's role",
        "Cancel a subscription",
    )
}
JOBS = ("Backend engineer", "Product designer", "Account executive", "Support specialist", "Data analyst")

PUBLIC_SECTIONS = (
    Section(
        "home",
        Control("Home", f"{NAV} A.logo"),
        (Page("/", "Dashboards for every team"),),
        (
            Control(
                "Watch the tour", f"{MAIN} SECTION.hero {BUTTON}.play-tour", error="NotAllowedError: play() failed"
            ),
            Control("Next", f"{MAIN} DIV.carousel BUTTON.carousel-next"),
            Control("Learn more", f"{MAIN} SECTION.benefits A.learn-more"),
        ),
    ),
    Section(
        "features",
        Control("Features", f"{NAV} A.nav-features"),
        articles("/features", FEATURES),
        (
            Control("See it in action", f"{MAIN} SECTION.feature {BUTTON}.feature-demo"),
            Control("Screenshots", f"{MAIN} DIV.tabs BUTTON.css-{{generated}}.tab-screenshots"),
            Control("All integrations", f"{MAIN} SECTION.feature A.all-integrations"),
        ),
        onward=f"{MAIN} UL.feature-list A.feature-card",
        stay=0.35,
        dwell=14,
    ),
    Section(
        "pricing",
        Control("Pricing", f"{NAV} A.nav-pricing"),
        (
            Page("/pricing", "Pricing"),
            Page("/pricing/compare", "Compare plans"),
            Page("/pricing/calculator", "Price calculator"),
        ),
        (
            Control("Compare plans", f"{MAIN} SECTION.plans {BUTTON}.compare-plans"),
            Control("Billed yearly", f"{MAIN} SECTION.plans LABEL.billing-toggle"),
            Control("Add seats", f"{MAIN} DIV.calculator BUTTON.add-seats", error="RangeError: Invalid currency code"),
            Control("Can I cancel at any time?", f"{MAIN} SECTION.faq SUMMARY.faq-question"),
        ),
        onward=f"{MAIN} DIV.tabs A.pricing-tab",
        stay=0.3,
        dwell=14,
    ),
    Section(
        "customers",
        Control("Customers", f"{NAV} A.nav-customers"),
        articles("/customers", STORIES),
        (
            Control("Download the case study", f"{MAIN} ARTICLE.story A.download-pdf", event="case_study_downloaded"),
            Control("Filter by industry", f"{MAIN} DIV.filters BUTTON.industry-filter"),
        ),
        onward=f"{MAIN} DIV.stories A.story-card",
        stay=0.35,
        dwell=30,
    ),
    Section(
        "enterprise",
        Control("Enterprise", f"{NAV} A.nav-enterprise"),
        (
            Page("/enterprise", "Enterprise"),
            Page("/enterprise/security", "Security and compliance"),
        ),
        (
            Control("Get the audit report", f"{MAIN} SECTION.trust A.audit-report"),
            Control("Service levels", f"{MAIN} SECTION.trust BUTTON.sla-details"),
        ),
        dwell=20,
    ),
    Section(
        "contact",
        Control("Contact sales", f"{NAV} A.nav-contact"),
        (Page("/contact-sales", "Contact sales"),),
        (Control("Our offices", f"{MAIN} ASIDE.contact A.offices"),),
    ),
    Section(
        "blog",
        Control("Blog", f"{NAV} A.nav-blog"),
        articles("/blog", BLOG),
        (
            Control("Keep reading", f"{MAIN} ARTICLE.post BUTTON.read-more"),
            Control("Share", f"{MAIN} ARTICLE.post BUTTON.css-{{generated}}.share"),
            Control(
                "Show comments",
                f"{MAIN} ARTICLE.post BUTTON.show-comments",
                error="ReferenceError: comments is not defined",
            ),
        ),
        onward=f"{MAIN} ASIDE.related A.post-card",
        stay=0.45,
        dwell=45,
    ),
    Section(
        "docs",
        Control("Docs", f"{NAV} A.nav-docs"),
        articles("/docs/guides", GUIDES),
        (
            Control("Copy", f"{MAIN} ARTICLE.doc PRE BUTTON.copy-code"),
            Control("On this page", f"{MAIN} ASIDE.toc A.toc-link"),
            Control("This was helpful", f"{MAIN} ARTICLE.doc BUTTON.doc-feedback"),
        ),
        onward=f"{MAIN} NAV.docs-menu A.docs-link",
        stay=0.4,
        dwell=28,
    ),
    Section(
        "api",
        Control("API reference", f"{MAIN} NAV.docs-menu A.api-reference"),
        articles("/docs/api", API),
        (
            Control("Copy", f"{MAIN} ARTICLE.doc PRE BUTTON.copy-code"),
            Control("Python", f"{MAIN} ARTICLE.doc BUTTON.sc-{{generated}}.language-tab"),
            Control("Try it", f"{MAIN} DIV.console {BUTTON}.run-request", error="TypeError: Failed to fetch"),
        ),
        onward=f"{MAIN} NAV.docs-menu A.docs-link",
        stay=0.4,
        dwell=20,
    ),
    Section(
        "help",
        Control("Help", f"{FOOTER} A.footer-help"),
        articles("/help", HELP),
        (
            Control("Show the steps", f"{MAIN} ARTICLE.answer SUMMARY.show-steps"),
            Control("This did not help", f"{MAIN} ARTICLE.answer BUTTON.vote-down"),
            Control("Chat with us", "DIV#chat BUTTON.chat-launcher", error="Error: Chat widget failed to load"),
        ),
        onward=f"{MAIN} UL.answers A.answer-link",
        stay=0.4,
        dwell=20,
    ),
    Section(
        "support",
        Control("Contact support", f"{MAIN} A.contact-support"),
        (Page("/help/new-ticket", "Contact support"),),
        (Control("System status", f"{MAIN} ASIDE.support A.system-status"),),
    ),
    Section(
        "about",
        Control("About", f"{FOOTER} A.footer-about"),
        (
            Page("/about", "About us"),
            Page("/about/values", "Our values"),
            Page("/about/press", "Press"),
        ),
        (
            Control("Meet the team", f"{MAIN} SECTION.people BUTTON.meet-team"),
            Control("Our story", f"{MAIN} SECTION.timeline BUTTON.our-story"),
        ),
        dwell=15,
    ),
    Section(
        "careers",
        Control("Careers", f"{FOOTER} A.footer-careers"),
        (
            Page("/careers", "Careers and open jobs"),
            *(Page(f"/careers/jobs/{4810 + 37 * index}", f"Job opening: {job}") for index, job in enumerate(JOBS)),
        ),
        (
            Control("Benefits", f"{MAIN} SECTION.job BUTTON.show-benefits"),
            Control("Remote only", f"{MAIN} DIV.filters LABEL.remote-only"),
        ),
        onward=f"{MAIN} UL.jobs A.job-link",
        stay=0.45,
        dwell=22,
    ),
    Section(
        "signup-page",
        Control("Start free trial", f"{NAV} {BUTTON}.start-trial"),
        (Page("/signup", "Start your free trial"),),
        (Control("Terms of service", f"{MAIN} P.small-print A.terms"),),
        queries=("", "", "plan=starter", "plan=team"),
    ),
    Section(
        "login-page",
        Control("Log in", f"{NAV} A.nav-login"),
        (Page("/login", "Log in"),),
        (Control("Forgot your password?", f"{MAIN} A.forgot-password"),),
        dwell=2,
    ),
)

APP_SECTIONS = (
    Section(
        "dashboards",
        Control("Dashboards", f"{SIDEBAR} A.menu-dashboards"),
        (
            Page("/dashboards/{number}", "Dashboard"),
            Page("/dashboards", "All dashboards"),
            Page("/dashboards/shared/{hash}", "Shared dashboard"),
        ),
        (
            Control("Last 30 days", f"{APP} DIV.toolbar BUTTON.date-range"),
            Control("Refresh", f"{APP} DIV.toolbar {BUTTON}.refresh"),
            Control(
                "Drill down",
                f"{APP} DIV.widget BUTTON.drill-down",
                error="TypeError: Cannot read properties of undefined (reading 'series')",
            ),
            Control("Full screen", f"{APP} DIV.widget BUTTON.css-{{generated}}"),
        ),
        onward=f"{APP} UL.recent A.dashboard-link",
        stay=0.35,
        dwell=18,
        private=True,
    ),
    Section(
        "reports",
        Control("Reports", f"{SIDEBAR} A.menu-reports"),
        (
            Page("/reports/{uuid}", "Report"),
            Page("/reports", "All reports"),
        ),
        (
            Control(
                "Export CSV", f"{APP} DIV.toolbar {BUTTON}.export-csv", "report_exported", "Error: Export timed out"
            ),
            Control("Filter", f"{APP} DIV.toolbar BUTTON.report-filter"),
            Control("Sort", f"{APP} TABLE.results TH.sortable"),
        ),
        onward=f"{APP} UL.recent A.report-link",
        stay=0.25,
        dwell=15,
        private=True,
    ),
    Section(
        "editor",
        Control("Edit report", f"{APP} {BUTTON}.edit-report"),
        (
            Page("/reports/{uuid}/edit", "Edit report"),
            Page("/reports/new", "New report"),
        ),
        (
            Control(
                "Run query", f"{APP} DIV.editor {BUTTON}.run-query", error="SyntaxError: Unexpected end of JSON input"
            ),
            Control("Add chart", f"{APP} DIV.editor BUTTON.add-chart"),
            Control("Save", f"{APP} DIV.editor {BUTTON}.save-report", event="report_saved"),
        ),
        dwell=25,
        private=True,
    ),
    Section(
        "sources",
        Control("Data sources", f"{SIDEBAR} A.menu-sources"),
        (
            Page("/sources", "Data sources"),
            Page("/sources/{hash}", "Data source"),
        ),
        (
            Control(
                "Test connection", f"{APP} {BUTTON}.test-connection", error="Error: WebSocket closed before it opened"
            ),
            Control("Sync now", f"{APP} {BUTTON}.sync-now"),
        ),
        private=True,
    ),
    Section(
        "onboarding",
        Control("Get started", f"{SIDEBAR} A.menu-welcome"),
        (
            Page("/welcome", "Welcome"),
            Page("/welcome/templates", "Choose a template"),
            Page("/welcome/sample-data", "Try sample data"),
        ),
        (
            Control("Next", f"{APP} DIV.checklist {BUTTON}.next-step"),
            Control("Use this template", f"{APP} DIV.templates BUTTON.use-template"),
            Control("Skip", f"{APP} DIV.checklist A.skip-step"),
        ),
        onward=f"{APP} OL.checklist A.step-link",
        stay=0.35,
        private=True,
    ),
    Section(
        "keys",
        Control("API keys", f"{SIDEBAR} A.menu-keys"),
        (Page("/settings/api-keys", "API keys"),),
        (
            Control("Copy key", f"{APP} TABLE.keys BUTTON.copy-key"),
            Control("Create key", f"{APP} {BUTTON}.create-key", event="api_key_created"),
        ),
        private=True,
    ),
    Section(
        "settings",
        Control("Settings", f"{SIDEBAR} A.menu-settings"),
        (
            Page("/settings", "Settings"),
            Page("/settings/notifications", "Notifications"),
            Page("/settings/security", "Security settings"),
        ),
        (
            Control("Save", f"{APP} {BUTTON}.save-settings"),
            Control("Email alerts", f"{APP} LABEL.alert-toggle"),
        ),
        onward=f"{APP} DIV.tabs A.settings-tab",
        stay=0.25,
        private=True,
    ),
    Section(
        "team",
        Control("Team", f"{SIDEBAR} A.menu-team"),
        (
            Page("/team", "Team"),
            Page("/team/members/{number}", "Team member"),
        ),
        (
            Control("Change role", f"{APP} TABLE.members SELECT.member-role"),
            Control("Resend invitation", f"{APP} TABLE.members BUTTON.resend-invite"),
        ),
        onward=f"{APP} TABLE.members A.member-link",
        stay=0.3,
        private=True,
    ),
    Section(
        "billing",
        Control("Billing", f"{SIDEBAR} A.menu-billing"),
        (
            Page("/billing", "Billing"),
            Page("/billing/invoices/{number}", "Invoice"),
        ),
        (
            Control("Download invoice", f"{APP} TABLE.invoices A.download-invoice"),
            Control("Change plan", f"{APP} {BUTTON}.change-plan"),
        ),
        onward=f"{APP} TABLE.invoices A.invoice-link",
        stay=0.25,
        private=True,
    ),
)

FORMS = (
    Form(
        "login",
        "login-page",
        (
            Field(f"{MAIN} FORM#login INPUT#login-email", EMAIL),
            Field(f"{MAIN} FORM#login INPUT#login-password", PASSWORD),
        ),
        Control("Log in", f"{MAIN} FORM#login BUTTON#login-submit", "logged_in"),
    ),
    Form(
        "signup",
        "signup-page",
        (
            Field(f"{MAIN} FORM#signup INPUT#signup-email", EMAIL),
            Field(f"{MAIN} FORM#signup INPUT#signup-company", COMPANY),
            Field(f"{MAIN} FORM#signup INPUT#signup-password", PASSWORD),
        ),
        Control("Create account", f"{MAIN} FORM#signup BUTTON#signup-submit", "signed_up"),
    ),
    Form(
        "sales",
        "contact",
        (
            Field(f"{MAIN} FORM#sales INPUT#sales-email", EMAIL),
            Field(f"{MAIN} FORM#sales INPUT#sales-company", COMPANY),
            Field(f"{MAIN} FORM#sales TEXTAREA#sales-message", ("We would like a demo", "Please quote for 200 seats")),
        ),
        Control("Request a demo", f"{MAIN} FORM#sales BUTTON#sales-submit", "demo_requested"),
    ),
    Form(
        "newsletter",
        "blog",
        (Field(f"{MAIN} FORM#newsletter INPUT#newsletter-email", EMAIL),),
        Control("Subscribe", f"{MAIN} FORM#newsletter BUTTON#newsletter-submit", "subscribed"),
    ),
    Form(
        "ticket",
        "support",
        (
            Field(f"{MAIN} FORM#ticket INPUT#ticket-email", EMAIL),
            Field(f"{MAIN} FORM#ticket INPUT#ticket-subject", ("Sync keeps failing", "Wrong invoice", "Cannot export")),
            Field(f"{MAIN} FORM#ticket TEXTAREA#ticket-details", ("It worked yesterday", "It happens every time")),
        ),
        Control("Send", f"{MAIN} FORM#ticket BUTTON#ticket-submit", "ticket_opened"),
    ),
    Form(
        "apply",
        "careers",
        (
            Field(f"{MAIN} FORM#apply INPUT#apply-name", ("Applicant {number}",)),
            Field(f"{MAIN} FORM#apply INPUT#apply-email", EMAIL),
            Field(f"{MAIN} FORM#apply INPUT#apply-portfolio", ("https://portfolio.example.com/{number}",)),
        ),
        Control("Apply", f"{MAIN} FORM#apply BUTTON#apply-submit", "applied"),
    ),
    Form(
        "invite",
        "team",
        (
            Field(f"{APP} FORM#invite INPUT#invite-email", ("colleague{number}@example.com",)),
            Field(f"{APP} FORM#invite TEXTAREA#invite-note", ("Join our workspace", "Here are the dashboards")),
        ),
        Control("Send invitation", f"{APP} FORM#invite BUTTON#invite-submit", "teammate_invited"),
    ),
    Form(
        "payment",
        "billing",
        (
            Field(f"{APP} FORM#billing INPUT#billing-card", ("0000 0000 0000 0000",)),
            Field(f"{APP} FORM#billing INPUT#billing-expiry", ("01/30", "06/31")),
            Field(f"{APP} FORM#billing INPUT#billing-address", ("{number} Example Street",)),
        ),
        Control(
            "Upgrade", f"{APP} FORM#billing BUTTON#billing-submit", "upgraded", "Error: Payment frame is not ready"
        ),
    ),
)

PERSONAS = (
    Persona(
        "Dashboard viewer",
        17,
        {
            "dashboards": 6,
            "dashboards dashboards": 3,
            "dashboards reports": 2,
            "settings": 0.5,
            "help": 0.3,
        },
        ("marketing", "management", "sports"),
        pace=0.9,
    ),
    Persona(
        "Blog reader",
        15,
        {
            "blog": 7,
            "blog newsletter": 0.8,
            "blog features": 1,
            "blog customers": 1,
            "docs": 0.6,
        },
        ("science", "sports", "travel", "music", "cooking"),
        pace=1.4,
        clicking=0.3,
    ),
    Persona(
        "Pricing comparer",
        13,
        {
            "home pricing": 3,
            "pricing features pricing": 4,
            "features": 2,
            "customers pricing": 1,
            "pricing signup": 0.6,
        },
        ("marketing", "finance"),
        pace=0.8,
        clicking=0.5,
    ),
    Persona(
        "Report builder",
        11,
        {
            "reports editor reports": 4,
            "editor": 2,
            "sources editor": 2,
            "dashboards reports": 1.5,
            "docs editor": 1,
        },
        ("databases", "finance", "science"),
        clicking=0.55,
    ),
    Persona(
        "Developer",
        11,
        {
            "docs api": 4,
            "api": 3,
            "api keys": 2,
            "docs": 2,
            "docs sources": 1,
            "blog": 0.8,
        },
        ("programming", "databases", "games"),
        pace=0.8,
        clicking=0.45,
    ),
    Persona(
        "Trial starter",
        9,
        {
            "pricing signup onboarding": 1,
            "onboarding sources dashboards": 3,
            "onboarding": 3,
            "onboarding docs": 1.5,
            "features": 1,
            "onboarding invite": 0.5,
            "pricing payment": 0.6,
        },
        ("marketing", "education", "games"),
        pace=1.1,
    ),
    Persona(
        "Enterprise buyer",
        7,
        {
            "customers enterprise": 4,
            "customers": 2,
            "features enterprise pricing": 2,
            "enterprise sales": 1.2,
            "about": 0.7,
        },
        ("health", "finance", "security"),
        pace=1.3,
        clicking=0.35,
    ),
    Persona(
        "Account admin",
        7,
        {
            "team settings": 3,
            "team invite": 1.5,
            "billing": 3,
            "dashboards team": 1.5,
            "billing payment": 0.8,
            "pricing billing": 0.7,
        },
        ("security", "management"),
        pace=0.9,
    ),
    Persona(
        "Help seeker",
        6,
        {
            "help": 4,
            "dashboards help": 2,
            "sources help": 1.5,
            "help ticket": 1.5,
            "help docs": 1,
            "billing help": 0.7,
        },
        ("databases", "education"),
        pace=0.8,
        clicking=0.45,
    ),
    Persona(
        "Job seeker",
        4,
        {
            "careers": 4,
            "home about careers": 3,
            "careers apply": 1,
            "about blog": 1.5,
            "customers": 0.5,
        },
        ("employment", "programming"),
        pace=1.2,
        clicking=0.3,
    ),
)

SAAS = Site(
    title="Example Analytics",
    origin="https://www.example.com",
    private_origin="https://app.example.com",
    sections=PUBLIC_SECTIONS + APP_SECTIONS,
    forms=FORMS,
    furniture=(
        Control("Menu", "DIV#root HEADER.site-header BUTTON.menu-toggle"),
        Control("Back to top", f"{FOOTER} A.back-to-top"),
        Control("Language", f"{FOOTER} BUTTON.language-picker"),
        Control("Privacy", f"{FOOTER} A.footer-privacy"),
    ),
    cookie_banner=(
        Control("Accept all", "DIV#cookie-banner BUTTON#accept-cookies"),
        Control("Only necessary", "DIV#cookie-banner BUTTON#reject-cookies"),
    ),
    languages={"": 64, "/de": 15, "/fr": 11, "/es": 10},
    translations={
        "/de": {
            "Pricing": "Preise",
            "Features": "Funktionen",
            "Customers": "Kunden",
            "Log in": "Anmelden",
            "Accept all": "Alle akzeptieren",
            "Compare plans": "Tarife vergleichen",
            "Help": "Hilfe",
        },
        "/fr": {
            "Pricing": "Tarifs",
            "Features": "Fonctionnalités",
            "Customers": "Clients",
            "Log in": "Connexion",
            "Accept all": "Tout accepter",
            "Compare plans": "Comparer les offres",
            "Help": "Aide",
        },
        "/es": {
            "Pricing": "Precios",
            "Features": "Funciones",
            "Customers": "Clientes",
            "Log in": "Iniciar sesión",
            "Accept all": "Aceptar todo",
            "Compare plans": "Comparar planes",
            "Help": "Ayuda",
        },
    },
    goal="upgraded",
    personas=PERSONAS,
    common_journeys={"home": 1.2, "home features": 0.5, "pricing": 0.3, "blog": 0.5, "docs": 0.3, "help": 0.2},
    median_events=54,  # gives the paper's mean of 68
    # Together these hold a classifier that is given every label at an ARI of about 0.87.
    off_persona=0.08,
    conformity=14,
)
