"""Correct interactors for other protocols than a guessing game, each with its model solution."""

from typing import NamedTuple

from runner.model.problem import Convention
from tests import support
from tests.probe import kit, lamps


class Protocol(NamedTuple):
    interactor: str
    model: object
    inputs: tuple
    budget: int | None = None
    fields: dict = {}  # noqa: RUF012

    def problem(self, *changes):
        source = kit.planted(self.interactor, *changes)
        return kit.problem(kit.interactor(source), self.inputs, **self.fields)


NO_BUDGET = Protocol(
    kit.planted(
        lamps.INTERACTOR,
        ("const int LIMIT = 25;", "/* There is no query limit: MAX_QUERIES = 5 was dropped. */"),
        ('if (++queries > LIMIT) reject("too many queries");', "queries++;"),
    ),
    lamps.MODEL,
    lamps.INPUTS,
)

# Any lamp but the broken one is right.
MANY_ANSWERS = Protocol(
    kit.planted(lamps.INTERACTOR, ("answer != secret", "answer == secret")),
    kit.solution("""int n = hear(); tell('?', 1); tell('!', is(word(), "lit") ? 1 : n);"""),
    ("1000 333", "16 1", "50 20"),
    25,
)

ADAPTIVE = Protocol(
    r"""
    int n = given(), low = 1, high = n, queries = 0;
    SAY("%d\n", n);
    while (asks()) {
        int x = bounded(1, n);
        if (++queries > 12) return SAY("-1\n"), 1;
        int lit = x < low || (x < high && high - x >= x - low + 1 + queries % 2);
        if (lit && x >= low) low = x + 1;
        if (!lit && x < high) high = x;
        SAY("%s\n", lit ? "lit" : "dark");
    }
    if (bounded(1, n) != low || low != high) reject("another lamp fits too");
    """,
    lamps.MODEL,
    ("1000", "16", "100"),
    12,
)

SEVERAL_ROUNDS = Protocol(
    r"""
    int rounds = given();
    SAY("%d\n", rounds);
    while (rounds--) {
        int a = given(), b = given(), queries = 0;
        while (asks()) {
            int x = bounded(0, 9), y = bounded(0, 9);
            if (++queries > 6) reject("too many queries");
            SAY("%d\n", a * x + b * y);
        }
        int first = bounded(0, 99), second = bounded(0, 99);
        if (first != a) reject("wrong first number");
        if (second != b) reject("wrong second number");
        SAY("ok\n");
    }
    """,
    kit.solution(r"""
    for (int rounds = hear(); rounds--; word()) {
        SAY("? 1 0\n"); int a = hear();
        SAY("? 1 1\n"); int sum = hear();
        SAY("! %d %d\n", a, sum - a);
    }
    """),
    ("2 5 7 5 7", "3 10 20 30 40 50 60", "1 9 33"),
    6,
)

SORTING = Protocol(
    r"""
    int n = given(), rank[20], seen[20] = {0}, queries = 0, right = 1;
    for (int i = 1; i <= n; i++) rank[i] = given();
    SAY("%d\n", n);
    while (asks()) {
        int a = bounded(1, n), b = bounded(1, n);
        if (++queries > 5000) reject("too many queries");
        SAY("%c\n", rank[a] < rank[b] ? '<' : '>');
    }
    for (int i = 1; i <= n; i++) {
        int x = bounded(1, n);
        if (seen[x]++) reject("not a permutation");
        right &= x == rank[i];
    }
    if (!right) reject("wrong order");
    """,
    kit.solution(r"""
    int n = hear(), rank[20] = {0};
    for (int a = 1; a <= n; a++)
        for (int b = 1; b < a; b++) SAY("? %d %d\n", a, b), rank[is(word(), "<") ? b : a]++;
    printf("!");
    for (int a = 1; a <= n; a++) printf(" %d", rank[a] + 1);
    SAY("\n");
    """),
    ("4 2 4 1 3", "6 6 1 5 2 4 3"),
    5000,
)

BITS = Protocol(
    r"""
    char secret[40];
    int queries = 0, n = fscanf(test, "%39s", secret) ? strlen(secret) : 0;
    SAY("%d\n", n);
    while (asks()) {
        int x = bounded(1, n);
        if (++queries > n) reject("too many queries");
        SAY("%c\n", secret[x - 1]);
    }
    char *answer = word();
    if (strlen(answer) != n || strspn(answer, "01") != n) reject("not n bits");
    if (!is(answer, secret)) reject("wrong bits");
    """,
    kit.solution(r"""
    char bits[40] = {0};
    for (int n = hear(), i = 0; i < n; i++) tell('?', i + 1), bits[i] = *word();
    SAY("! %s\n", bits);
    """),
    ("10110", "0011010"),
    5,
)

# No command words, and the right guess ends the dialogue.
GUESS_IS_ANSWER = Protocol(
    r"""
    int secret = given();
    for (int guesses = 0; guesses < 10; guesses++) {
        int x = bounded(1, 1000);
        SAY("%s\n", x == secret ? "correct" : x < secret ? "higher" : "lower");
        if (x == secret) return 0;
    }
    reject("out of guesses");
    """,
    kit.solution(r"""
    for (int low = 1, high = 1000;;) {
        int middle = (low + high) / 2;
        SAY("%d\n", middle);
        char *reply = word();
        if (is(reply, "correct")) return 0;
        if (is(reply, "higher")) low = middle + 1; else high = middle - 1;
    }
    """),
    ("62", "1000", "500"),
    10,
)

# Each move changes the state, and all are answered alike.
SWITCH = Protocol(
    r"""
    int wanted = given(), state = 0, moves = 0;
    SAY("%d\n", wanted);
    for (char *command; !is(command = word(), "done");) {
        if (!is(command, "flip")) reject("bad command");
        state ^= 1 << bounded(0, 7);
        if (++moves > 40) reject("too many moves");
        SAY("ok\n");
    }
    if (state != wanted) reject("wrong state");
    """,
    kit.solution(r"""
    for (int wanted = hear(), bit = 0; bit < 8; bit++)
        if (wanted >> bit & 1) SAY("flip %d\n", bit), word();
    SAY("done\n");
    """),
    ("13", "255"),
    40,
)

# A game of fixed length, in which any lawful move will do.
ANY_MOVE = Protocol(
    r"""
    int rounds = given();
    SAY("%d\n", rounds);
    while (rounds--) SAY("%d\n", bounded(1, 100) + rounds);
    """,
    kit.solution(r"""for (int n = hear(); n--; hear()) SAY("%d\n", 50 + n);"""),
    ("4", "7"),
    4,
)

TWO_PASSES = Protocol(
    r"""
    int pass = given(), secret = given();
    if (pass == 1) {
        SAY("1 %d\n", secret);
        return fprintf(tout, "2 %d %d\n", secret, bounded(0, 9999)), 0;
    }
    SAY("2 %d\n", given());
    if (bounded(1, 1000) != secret) reject("wrong number");
    """,
    kit.solution(r"""int pass = hear(), x = hear(); SAY("%d\n", pass == 1 ? x * 3 : x / 3);"""),
    ("1 17", "1 900"),
    fields={"passes": 2},
)

KATTIS = Protocol(
    "WRONG = 43;" + kit.planted(lamps.INTERACTOR, ('fprintf(tout, "%d\\n", queries)', "return 42")),
    lamps.MODEL,
    lamps.INPUTS,
    25,
    {"convention": Convention.KATTIS, "rules": "kattis"},
)

CORRECT = {
    "no budget by design": NO_BUDGET,
    "a bound on a guess is no budget": NO_BUDGET._replace(
        interactor="\n#define readInt bounded\nconst int MAX_GUESS = 1000;"
        + kit.planted(NO_BUDGET.interactor, ("x = bounded(1, n)", "x = readInt(1, MAX_GUESS)"))
    ),
    "a budget of money is none of queries": NO_BUDGET._replace(
        interactor=kit.planted(
            NO_BUDGET.interactor,
            ("int answer =", "int budget = 5000; int answer ="),
            ("answer != secret", "answer != secret || 3 * answer > budget"),
        )
    ),
    "refuses each query past the budget": Protocol(
        kit.planted(
            lamps.INTERACTOR,
            ('reject("too many queries");', '{ SAY("-1\\n"); continue; }'),
            ("answer != secret", "answer != secret || queries > LIMIT"),
        ),
        lamps.MODEL,
        lamps.INPUTS,
        25,
    ),
    "several right answers": MANY_ANSWERS,
    "adaptive": ADAPTIVE,
    "the answer counts as a query": Protocol(
        kit.planted(
            lamps.INTERACTOR,
            ("int answer =", 'if (queries == LIMIT) reject("too many queries"); int answer ='),
            ("queries", "asked"),
            ("LIMIT", "BUDGET"),
        ),
        lamps.MODEL,
        lamps.INPUTS,
        24,
    ),
    "several rounds": SEVERAL_ROUNDS,
    "a permutation": SORTING,
    "a string": BITS,
    "the guess is the answer": GUESS_IS_ANSWER,
    "moves that change the state": SWITCH,
    "any move will do": ANY_MOVE,
    "two passes": TWO_PASSES,
    "Kattis": KATTIS,
    "Eolymp's rules": Protocol(
        lamps.INTERACTOR, lamps.MODEL, lamps.INPUTS, 25, {"rules": "eolymp"}
    ),
    "a model that writes in pieces": Protocol(
        support.INTERACTOR.partition("{")[2].rpartition("}")[0],
        support.python(
            "input(); [(os.write(1, b'? '), os.write(1, b'4\\n'), input())]; print('! 6')"
        ),
        ("3",),
    ),
}

FAULTS = {
    "any permutation passes": (SORTING, 'if (!right) reject("wrong order");', "", "accepts-wrong"),
    "any string passes": (BITS, "!is(answer, secret)", "0", "accepts-wrong"),
    "one number is ignored": (
        SEVERAL_ROUNDS,
        "second = bounded(0, 99);",
        "second = (word(), b);",
        "accepts-wrong",
    ),
    "only the last round counts": (
        SEVERAL_ROUNDS,
        "if (first != a)",
        "if (rounds) first = a, second = b; if (first != a)",
        "accepts-wrong",
    ),
    "an adaptive one counts late": (
        ADAPTIVE._replace(interactor=ADAPTIVE.interactor.replace("> 12)", "> 13)")),
        "low != high)",
        "low != high || queries > 12)",
        "query-limit",
    ),
    "the first pass trusts its input": (
        TWO_PASSES,
        "bounded(0, 9999)",
        "({ int x = bounded(0, 9999); volatile int part = 1000 / x; x; })",
        "crash",
    ),
    "accepts at the budget": (KATTIS, 'reject("too many queries")', "return 42", "query-limit"),
    "accepts when the guesses run out": (
        GUESS_IS_ANSWER,
        'reject("out of guesses");',
        "",
        "query-limit",
    ),
    "a Kattis one exits with 1": (KATTIS, 'reject("wrong lamp")', "return 1", "crash"),
}
