"""These are all the words that xlreg knows in a cell or a header. A pattern ignores case, and matches a whole text."""

import re
from collections.abc import Callable
from functools import cached_property


class Words:
    """A pattern is compiled when it is first used, since that is slow and a report needs few of them."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def fullmatch(self) -> Callable[[str], re.Match[str] | None]:
        return re.compile(self.pattern, re.IGNORECASE).fullmatch


def _holding(words: str) -> Words:
    """Match any text that has one of these words in it."""
    return Words(rf".*\b({words})\b.*")


# The calendar, in English, German, French, Spanish, Italian, Portuguese and Dutch. Any first three letters will do.
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_DAY_NAMES = (
    "monday montag lundi lunes lunedì segunda maandag",
    "tuesday dienstag mardi martes martedì terça dinsdag",
    "wednesday mittwoch mercredi miércoles mercoledì quarta woensdag",
    "thursday donnerstag jeudi jueves giovedì quinta donderdag",
    "friday freitag vendredi viernes venerdì sexta vrijdag",
    "saturday samstag samedi sábado sabato zaterdag",
    "sunday sonntag dimanche domingo domenica zondag",
)


def _numbered(names: tuple[str, ...]) -> dict[str, int]:
    return {
        name[:length]: number
        for number, spellings in enumerate(names, 1)
        for name in spellings.split()
        for length in range(3, len(name) + 1)
    }


MONTHS = _numbered(_MONTH_NAMES)  # jan is 1
WEEKDAYS = _numbered(_DAY_NAMES)  # mon is 1

YEAR = Words(r"(19|20)\d\d")
QUARTER = Words(r"((fy ?)?\d{2,4}\W*)?(q|qtr ?)\d(\W*(fy ?)?\d{2,4})?")

# Values
YES = frozenset({"yes", "y", "true", "ja", "oui", "sí", "si", "sì", "sim"})
NO = frozenset({"no", "n", "false", "nein", "non", "não", "nee"})
LOW_SETTINGS = NO | {"-", "−", "–", "low", "lo", "l", "min", "off"}  # of an experiment's factor
SAME_ANSWERS = dict.fromkeys(("yes", "y", "true"), "yes") | dict.fromkeys(("no", "n", "false"), "no")
OUTCOME = Words(  # a value of y
    rf"{'|'.join(YES | NO)}|pass(ed)?|fail(ed|ure)?|success|alive|survived|dead|died|won|lost|win|loss|churned|stayed"
    r"|accepted|admitted|approved|rejected|denied|pos(itive)?|neg(ative)?|t|f|wahr|falsch|vrai|faux|present|absent"
)
NEGATION = _holding(r"not?|non|none|never|without|\w+n['’]t|nicht|keine?|pas|sin|não|niet|geen")
NEGATING_PREFIXES = ("non", "not", "no", "un", "in", "im", "dis")  # as in Nonsmoker, beside Smoker
REGIONS = frozenset({"EU", "EMEA", "APAC", "LATAM"})  # beside which NA is North America
TICKS = YES | {"1", "x", "*", "✓", "✔"}  # what people type in a column that they otherwise leave empty
MISSING_MARKS = ("na", "n/a", "n.a.", "nan", "null", ".", "..", "...", ":", "-", "–", "—")
NA_ERRORS = ("#n/a", "#nv", "#n/d", "#n/b")  # as Excel writes #N/A to a text file, by language
NO_RESULT = Words(  # what instruments and analysts write where a number should be
    r"n[./]?[dq]\.?|b[dq]l|blo?q|[ul]?lo[dq]|(over|under) ?(range|flow|load)?|ovr\w*|sat(urated)?|err(or)?|fail(ed)?"
    r"|lost|missing|none|trace|no (peak|sample|data|result|reading)|(not|below|above|out of) .+"
)
UNDILUTED = ("", "neat", "undiluted", "none")

# Labels of rows that sum up others. Ergebnis is what German Excel's Subtotal command writes.
_SPREADS = r"r?sd|sem?|cv|st(d|andard)?[. ]*(dev|err)\w*"
_MEANS = r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
SUMMARY_LABELS = {  # by the statistic that each names
    "plain total": Words(r"(grand |sub.?)?totals?\W*|(gesamt(summe|ergebnis)?|summe|totale|totaal)\W*"),
    "total": _holding(
        r"(sub|sous-)?tota(ls?|le|les|al)|(gesamt|teil)?ergebnis|(zwischen|gesamt)?summe|(ins)?gesamt|eindtotaal"
        r"|sums?|somme|suma|somm?a|overall|all|world"
    ),
    "mean": _holding(_MEANS),
    "median": Words(r"median:?"),
    "least": Words(r"min(imum)?[.:]?"),
    "most": Words(r"max(imum)?[.:]?"),
    "count": Words(r"(n|count):?"),
    "spread": Words(rf"(range|var(iance)?|std|% ?(rsd|cv)|{_SPREADS})[.:]?"),
    "other": Words(
        r"(mode|skew(ness)?|kurtosis|slope|intercept|rsq|r[ -]?squared?|r\^\d|r²|correl(ation)?|steyx)[.:]?"
    ),
}

# Headers
SPECIES_HEADER = Words("bird|mouse|rat|plant|tree")  # above numbered individuals, or else above a group's values
_THINGS = f"{SPECIES_HEADER.pattern}|animal|person|pot|plot|site|store"  # that a study numbers
ID_HEADER = Words(
    r"(?-i:.*[a-z](ID|Id))|(.*[ _.])?id([ _.]*(#|no\.?|num|number))?|id_\w+|#|row|sku|phone|zip|(zip|post)[ _]?code"
    r"|(std|standard|run)[ _.]*order"
    r"|unnamed: \d+|rownames|\.\.\.1"  # what pandas and R call the row names that they saved
    r"|(account|case|customer|employee|invoice|item|order|part|patient|record|ref|reference|row|sample|serial|student"
    r"|subject|ticket|user|phone)[ _.]*(id|#|no\.?|nr\.?|num|number|code)"
)
COUNTER_HEADER = Words(
    r"((s|sl|sr|obs|observation|run|test|trial|line|entry|seq)[ _.]*)?(#|no\.?|nr\.?|n[°º]|num|number)"
    r"|s/no?|seq|entry|respondent"
    r"|i|index|idx|obs\.?|observation|record|case|run|std|trial|sample|subject|student|patient|participant"
    rf"|({_THINGS}|specimen|tube|vial|well)([ _]number)?"
    r"|(?!(day|week|month|quarter|year|period|cycle|visit)[ _.]).+[ _.](#|no\.?|nr\.?)"  # Bird no., but not Week no.
)
NUMBERING_HEADER = Words(
    r"(?-i:.*[a-z]N[or])|.+[ _.](no|nr|#|code)\.?|year|jahr|année|año|quarter|month|week|day|rank|key"
    r"|group|treatment|block|batch|lot|plot|site|store|subject|patient|customer|operator|run|trial|rep|replicate"
)
KIND_HEADER = Words(  # names a kind of thing, so that its numbers are no amounts: Block, Lot No or Age group
    rf"({_THINGS}|analyst|batch|block|brand|cage|cent(re|er)|clinic|column|company|condition|customer|diet|district|farm"
    r"|firm|genotype|hospital|instrument|judge|lab(oratory)?|litter|location|lot|machine|method|operator|participant"
    r"|patient|plate|product|region|rep(licate)?|row|run|shift|shop|species|strain|subject"
    r"|supplier|team|treatment|trt|variety|zone|((?!.*\b(per|in|of|by|for)\b).*[ _])?(category|class|group|type))"
    r"[ _.]*(id|#|no\.?|nr\.?|num|number|code)?"
)
NAME_HEADER = Words(r"(.*[ _])?(name|label)|analyte|compound|country|drug|gene|item|material|substance")
SETTING_HEADER = Words(r"(dose|conc(entration)?|time|temp(erature)?|age|hour|day|week|month|year)s?\.?( ?[(\[].*)?")
CONTROL_HEADER = Words(r"(neg(ative)? )?(control|ctrl)|placebo|vehicle|untreated|sham|wild.?type")
BLOCK_HEADER = Words(  # of an experiment: what its runs are shared among, which nobody can choose afterwards
    r"(blocks?|blk|batch|lot|day|rep(licate|lication)?|row(pos)?|col(umn|pos)?|period|subject)([ _.]*(no|nr|#)\.?)?"
)
DESIGN_HEADER = Words(r"pt ?type|cent(er|re) ?pt")  # Minitab's bookkeeping
Y_HEADER = Words(r"y( ?[(\[].*[)\]]| - .+| ?[:=].+)?")
TAGGED_HEADER = Words(r".+\((y|x\d*)\)")  # as in Sales (Y) and Price (X1)
MARKER_HEADER = Words(r"(excluded?|skip|omit|ignore|outlier|included?|use|keep|valid|check|hold.?out|train)\??")
NOTES_HEADER = Words(r"(notes?|comments?|remarks?)\W*")
WORKING_HEADER = Words(
    r"((squared|std\.?|standardi[sz]ed) )?(resid(uals?)?)(\^2|²| squared)?|(predicted|fitted)( .+)?|y.?hat|ŷ"
    rf"|ss[er]|sq(\.|uared)? error|error(\^2|²| squared)|\W*({_SPREADS})\W*"
)
MEAN_HEADER = _holding(f"{_MEANS}|median")
REPEAT_HEADER = Words(  # Rep 2, Inj B (mAU) or Yield rep 1, but not Repeat visits
    r"(.+[ _.(])?(rep(eat|licate)?|dup(licate)?|triplicate|inj(ection)?)([ _.#-]*\d.*|[ _.-]+[a-z]\b.*|\W*)"
    r"|(trial|run|reading|measurement)[ _.#-]*\d\d?\b.*"
)
TRIALS_HEADER = Words(
    r"n|total|trials|attempts|(sample|group|batch)[ _.]*size"
    r"|((n|no|num|number|total)[ _.]*)?(tested|treated|exposed|inspected|examined|sampled)"
)
OUTCOME_HEADER = Words(r"outcome|result|response|target")
UNIT = Words(
    r"[(\[].*[)\]]|[^\w\s]+|.*[%°/²³$€£].*"
    r"|(?-i:in .+|[kMGcmµμun]?(m|g|[lL]|s|V|A|W|J|N|Pa|Hz|mol|M|Wh|B)[23]?|[hdnCKF])"
    r"|(units?|count|no|number|pc|piece|each|ea|sec|second|min|minute|hr|hour|day|week|month|yr|year|ft|feet|in|inch"
    r"|inches|yd|mi|mile|met(er|re)|lit(er|re)|gram|ton|lb|oz|gal|mph|mpg|rpm|psi|bar|ppm|ppb|deg|degree|percent|kcal"
    r"|mmhg|iu|cc|hp|lbs|kph|au|usd|eur|gbp|dollar|euro|point)s?\.?"
)
TEMPERATURE_HEADER = _holding(r"temp\w*|oat|tavg|tmean|dry.?bulb|(?<=°)[cf]|deg ?[cf]")
DEGREE_DAYS_HEADER = _holding(r"[hc]dd\w*|degree.?days?")
ENERGY_HEADER = _holding(r"[kmg]wh|energy|electric\w*|gas|therms?|m*btu|[mg]j|steam|fuel|consumption|usage")
DRIVER_HEADER = _holding(  # of a column that explains a series, and is not one to forecast
    r"prices?|promo\w*|discounts?|deals?|offers?|ads?|advert\w*|marketing|spend|holidays?|festivals?|events?"
    r"|temp\w*|rain\w*|weather|[hc]dd|days"
)
CHANGE_HEADER = _holding(r"after|post|retrofit\w*|refit|upgraded?|changed?|reporting")
BEFORE_WORDS = frozenset({"before", "pre", "baseline", "base"})
AFTER_WORDS = frozenset({"after", "post", "reporting"})
DATE_WORDS = frozenset({"date", "datum", "fecha", "month", "monat", "mois", "week", "ymd", "yyyymm", "yyyymmdd"})
RATE_WORDS = frozenset({"per", "a", "each", "this", "last", "to", "by", "in", "for"})  # as in "Sales this week"
MINUTES_HEADER = Words(r".*(?<![:\w])(mm?|min):(ss?|sec)\b.*")
RATIO_HEADER = _holding("ratio")
TITRE_HEADER = _holding("dilutions?|dil|tit(er|re)s?")  # above cells such as 1:40

# Headers in a laboratory's tables
SAMPLE_HEADER = Words(r"(sample|specimen|vial|well|tube|position|run|no|nr|number)s?\W*(no|nr|number|name|code)?\W*")
DILUTION_HEADER = Words(r"df|dil\.?|.*\bdil(ution|\.? ?factor).*")
NO_RESPONSE_HEADER = _holding(
    rf"{_SPREADS}|dil(ution)?|df|factor|vol(ume)?|weight|mass|date|time|conc(entration)?|expected|blank"
)
BATCH_HEADER = _holding("batch|lot|charge")
RUN_HEADER = _holding("plate|assay|batch|run|day|curve|analyte|compound")
TIME_HEADER = _holding("time|t|age|(hour|hr|min|minute|day|week|month|year)s?")
DOSE_HEADER = Words(r".*(dose|substrate|agonist|inhibitor|drug|dilution|tit(er|re)|\b[mµunp]M\b).*")
ENZYME_HEADER = _holding("substrate|rate|velocity|v0?")
CURVE_X_HEADER = Words(rf"{DOSE_HEADER.pattern}|{TIME_HEADER.pattern}|.*conc.*")
NOMINAL_HEADER = _holding("nominal|expected|theoretical|target|spiked?|certified|true")
UNKNOWNS_HEADER = _holding("samples?|unknowns?|specimens?")
BLANK_WELL = Words(r"(blank|blk)s?[ _]*\d?")
AMOUNT_HEADER = Words(r".*(\b(conc|amount|dose|nominal)|\bpp[mb]\b|g/[mµud]?l\b).*")
RESPONSE_HEADER = Words(r".*\b(abs|od\b|area|height|signal|response|intensity|fluor|counts).*")

# Scales of ratings, lowest first. Words that share a step are joined by a slash.
RATING_SCALES = (
    "none, very low, low, medium/moderate/middle/mid/med/average/normal, high, very high",
    "very poor/very bad/terrible, poor/bad, fair, average/ok/neutral, good, very good, excellent",
    "strongly disagree, disagree, somewhat disagree, neutral/neither/neither agree nor disagree, somewhat agree, "
    "agree, strongly agree",
    "very dissatisfied/very unsatisfied, dissatisfied/unsatisfied, somewhat dissatisfied, neutral, "
    "somewhat satisfied, satisfied, very satisfied",
    "very unlikely, unlikely, neutral, somewhat likely, likely, very likely",
    "never, rarely/seldom, sometimes/occasionally, often/frequently, usually, always",
    "none/absent, mild/minor/slight, moderate, severe/major, critical",
    "very small, small, medium, large, very large",
    "too little/too few/too low, about right, too much/too many/too high",
    "worse/negative, same/unchanged/neutral, better/positive",
)

# The Analysis ToolPak's output: labels that stand one below another, how many rows and columns their table starts
# before the first, and the table's width.
TOOLPAK_TABLES = {
    ("SUMMARY OUTPUT",): (0, 0, 2),
    ("Multiple R", "R Square"): (1, 0, 2),
    ("Significance F",): (1, 5, 6),
    ("Lower 95%",): (0, 5, 9),
    ("RESIDUAL OUTPUT",): (0, 0, 4),
    ("PROBABILITY OUTPUT",): (0, 0, 2),
    ("Anova: Single Factor",): (0, 0, 5),
    ("Source of Variation",): (1, 0, 7),
    ("Hypothesized Mean Difference", "df"): (5, 0, 3),
    ("Mean", "Standard Error", "Median", "Mode", "Standard Deviation", "Sample Variance"): (2, 0, 2),
}
TOOLPAK_PROOF = frozenset(  # no data is labelled so
    {"Multiple R", "Significance F", "RESIDUAL OUTPUT", "F crit", "Hypothesized Mean Difference", "Sample Variance"}
)
