"""Lists the words by which a header hints at what its column is. They are evidence, and contents decide."""

import re

_UNIT_WITH_SLASH = re.compile(r"(?<![^\W_])[^\W\d_]{1,4}/[^\W_]{1,3}\b")  # the dL of mg/dL is no limit
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W_]+|[#%]")


def words_in(text: str) -> frozenset[str]:
    """Returns a text's words in lower case: LabResult_2 has "lab", "result" and "2", and Rep1 has "rep"."""
    spaced = _CAMEL_HUMP.sub(" ", _UNIT_WITH_SLASH.sub(" ", text))
    words = set()
    for word in _WORD.findall(spaced.casefold()):
        stem = word.rstrip("0123456789")
        words.add(word)
        if len(stem) > 1:
            words.add(stem)
    return frozenset(words)


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Values.
RESULT = _words("result results value concentration conc reading measurement ergebnis messwert wert")
MONEY = _words("price prices cost quote quotation bid offer tender supplier vendor bidder preis prix angebot")
AMOUNT = _words("amount amt net betrag montant importe debit credit dr cr")
BUDGET = _words("budget budgeted plan planned allocated allowed soll")
PLAN = BUDGET | _words("forecast target estimate estimated baseline")
ACTUAL = _words("actual actuals spent ist")
EARLIER = _words("prior previous prev last old before opening beginning py ly vorjahr")
LATER = _words("current this new after closing ending cy ty")
TRUE_VALUE = _words("true certified expected nominal reference accepted known theoretical")
MEASURED = _words("found measured observed")
ORIGINAL = _words("original orig primary parent normal routine regular sample")
TAKEN_IN = _words("field lab")
DUPLICATE = _words("dup dupe duplicate replicate rep repeat recheck retest rerun split fd lcsd msd")
REPLICATE = DUPLICATE | _words("trip triplicate run trial reading test measurement aliquot injection result")
ORDINAL = _words("first second third 1st 2nd 3rd")
OF_A_TIME = PLAN | ACTUAL | EARLIER | LATER
OF_A_VALUE = RESULT | MONEY | AMOUNT | OF_A_TIME | TRUE_VALUE | MEASURED | REPLICATE | ORDINAL

# Numbers that are no values.
IDENTIFIER = _words("id code zip postcode sku ean upc barcode phone cas")
NUMBER = _words("no nr num number ref #")
THING = _words(
    "item part line row account acct batch lot order invoice po job ticket serial site station well store "
    "employee customer index seq position pos journal voucher entry cheque konto"
)
YEAR = _words("year yr fy jahr")
REPORTING_LIMIT = _words("rl mdl dl lod loq lloq pql mrl eql lor idl crql crdl mql ql sql rdl edl")
DETECTION = _words("reporting report detection detect quantitation quantification det")
LIMIT = _words("limit limits lim tolerance tol threshold criterion criteria allowable acceptance")
BOUND = _words("lcl ucl lsl usl mcl spec guideline lower upper abs absolute action regulatory")
PERCENT = _words("% pct percent rpd rsd")
FLAG = _words("flag flags qual qualifier qualifiers detected")
DELIVERY = _words("lead delivery shipping ship turnaround")
DURATION = _words("time times day days week weeks wk wks")
LEAD_TIME = _words("leadtime lieferzeit délai eta tat")
COMPUTED = _words("rpd rsd cv sd stdev diff difference variance change delta deviation recovery vs")
SUMMARY = _words(
    "total grand sum subtotal average avg mean median min max lowest highest best range var % ytd"
)
CIRCUMSTANCE = _words(
    "qty quantity moq menge days weeks dilution df depth moisture spike latitude longitude lat lon easting "
    "northing warranty level"
)

# Labels.
ANALYTE = _words(
    "analyte parameter param chemical chem compound characteristic determinand constituent element"
)
OF_A_LAB = ANALYTE | _words("sample specimen matrix lab qc")
GOODS = _words("item part product sku description article material service")
PARENT = _words("parent original orig source primary dup duplicate")
ACCOUNT = _words("account acct gl nominal ledger konto compte cuenta")
MEMO = _words("memo description narrative details text reference ref")
PERIOD = YEAR | _words("period month quarter week")
ROUND = _words("rep replicate repeat run trial")
SIDE = _words("debit credit dr cr")
TYPE = _words("type category class classification section group nature")

# Spikes.
SPIKE = _words("ms msd sd spike spiked")
UNSPIKED = _words("unspiked native background original orig parent sample ambient")
CONTROL = _words("lcs lcsd lfb bs bsd bd control blank standard crm srm ccv icv")
RECOVERY = _words("recovery rec")
OF_A_RECOVERY = RECOVERY | LIMIT | {"rpd", "rsd"}
LOW = _words("lcl lower low min minimum lsl")
HIGH = _words("ucl upper high max maximum usl")

# Accounts.
COST = _words(
    "cost costs expense expenses expenditure expenditures cogs opex capex overhead overheads outgoings "
    "payments payroll depreciation amortisation amortization tax taxes taxation"
)
INCOME = _words("income revenue revenues sales turnover receipts")
PROFIT = _words("profit loss margin ebit ebitda earnings surplus deficit net")
