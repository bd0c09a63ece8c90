"""The twelve lessons, in the order of the game's rules. A is red, B yellow, C green and D blue."""

from typing import Final

from speedbonbon.engine.school.goal import Goal, Measure
from speedbonbon.engine.school.lesson import Lesson, Text

LESSONS: Final = (
    Lesson(
        id="four-pop",
        title=Text(de="Vier platzen", en="Four pop"),
        tip=Text(
            de="Vier Bonbons einer Farbe platzen, wenn sie sich berühren. Schräg zählt nicht. "
            "Schieb das Paar zu den beiden roten und leg es ab.",
            en="Four bonbons of one colour pop when they touch. Corners do not count. "
            "Move the pair over to the two red ones and drop it.",
        ),
        picture="""
            A.....
            A..BCB
        """,
        pair_letters="AA",
        goal=Goal(Measure.BONBONS_POPPED, 4),
    ),
    Lesson(
        id="lay-it-flat",
        title=Text(de="Quer legen", en="Lay it flat"),
        tip=Text(
            de="Aufrecht erreicht das Paar nur eines der beiden roten Bonbons. "
            "Dreh es, dann schließt es die Lücke zwischen ihnen.",
            en="Upright, the pair reaches only one of the two red bonbons. "
            "Turn it, and it closes the gap between them.",
        ),
        picture="""
            B.....
            CBA..A
        """,
        pair_letters="AA",
        goal=Goal(Measure.BONBONS_POPPED, 4),
    ),
    Lesson(
        id="split-the-pair",
        title=Text(de="Die halbe Hälfte", en="Split the pair"),
        tip=Text(
            de="Oben und unten fehlt je ein rotes Bonbon. Leg das Paar quer über die Kante: "
            "Eine Hälfte bleibt liegen, die andere fällt allein in den Schacht.",
            en="One red bonbon is missing at the top, and one at the bottom. Lay the pair across "
            "the edge: one half stays, and the other falls down the shaft alone.",
        ),
        picture="""
            .AAA.C
            .BCB.B
            CBDC.A
            BCDBAA
        """,
        pair_letters="AA",
        goal=Goal(Measure.BONBONS_POPPED, 8),
    ),
    Lesson(
        id="first-chain",
        title=Text(de="Erste Kette", en="First chain"),
        tip=Text(
            de="Was über einer platzenden Gruppe liegt, fällt nach. Lass zuerst nur Rot platzen, "
            "dann fällt Gelb zu den drei anderen und platzt mit ihnen.",
            en="What lies above a popping group falls. Pop only the red ones at first, "
            "and yellow falls to the other three and pops with them.",
        ),
        picture="""
            B.....
            A.....
            AB....
            ABB.DC
        """,
        pair_letters="AB",
        goal=Goal(Measure.CHAIN_STEPS, 2),
    ),
    Lesson(
        id="send-candy",
        title=Text(de="Kandis schicken", en="Send candy"),
        tip=Text(
            de="Im Duell schicken je 120 Punkte einen Brocken. Eine Vierergruppe bringt nur 40. "
            "Zünde die Kette mit Blau, und lass dein Grün in der zweiten Stufe mitplatzen.",
            en="In a duel, every 120 points send one candy. A group of four earns only 40. "
            "Set off the chain with blue, and let your green bonbon pop in its second step.",
        ),
        picture="""
            ....C.
            ....C.
            ....D.
            ...ADD
            .BABCC
        """,
        pair_letters="CD",
        goal=Goal(Measure.CANDY_SENT, 3),
    ),
    Lesson(
        id="staircase",
        title=Text(de="Treppe", en="Staircase"),
        tip=Text(
            de="Drei gleiche übereinander, obenauf die Farbe der nächsten Spalte: Das ist eine "
            "Treppe. Auf Gelb fehlt noch Grün. Zünde danach von links mit Rot.",
            en="Three of a colour in a column, and the next column's colour on top: that is a "
            "staircase. Yellow still lacks its green. Then set it off from the left with red.",
        ),
        picture="""
            ..B...
            ..ABC.
            ..ABC.
            ..ABC.
        """,
        pair_letters="CD DA",
        goal=Goal(Measure.CHAIN_STEPS, 3),
    ),
    Lesson(
        id="candy-melts",
        title=Text(de="Kandis schmilzt", en="Candy melts"),
        tip=Text(
            de="Kandis platzt nie von selbst, aber er schmilzt, wenn direkt daneben eine Gruppe "
            "platzt. Wähle die rote Gruppe, die ihn berührt.",
            en="Candy never pops by itself, but it melts when a group pops right beside it. "
            "Choose the red group that touches it.",
        ),
        picture="""
            ...dAb
            A..cAd
            A.BbAc
        """,
        pair_letters="AA",
        goal=Goal(Measure.CANDY_MELTED, 6),
    ),
    Lesson(
        id="candy-ripens",
        title=Text(de="Kandis reift", en="Candy ripens"),
        tip=Text(
            de="Nach zwei Paaren wird dieser Kandis zu roten Bonbons. Leg Rot links daneben und "
            "Gelb darüber, dann zündet er die Kette von selbst.",
            en="After two pairs this candy turns into red bonbons. Put red to its left with yellow "
            "on top, and it sets off the chain by itself.",
        ),
        picture="""
            ....B.
            ....a.
            ...Ba.
            .C.BaD
        """,
        candy_countdown=2,
        pair_letters="AB CD",
        goal=Goal(Measure.CHAIN_STEPS, 2),
    ),
    Lesson(
        id="clean-tray",
        title=Text(de="Blankes Blech", en="Clean tray"),
        tip=Text(
            de="Ein leeres Blech lässt allen Kandis verfallen, der zu dir unterwegs ist, und "
            "bringt im Einzelspiel 2000 Punkte. Räum erst Gelb ab. Vom zweiten Paar müssen beide "
            "Hälften platzen.",
            en="An empty tray wipes all candy that is on its way to you, and earns 2,000 points in "
            "solo play. Clear the yellow ones first. Both halves of the second pair have to pop.",
        ),
        picture="""
            .C....
            CA...B
            CAA..B
        """,
        pair_letters="BB AC",
        goal=Goal(Measure.ALL_CLEARS, 1),
    ),
    Lesson(
        id="build-ahead",
        title=Text(de="Vorbauen", en="Build ahead"),
        tip=Text(
            de="Schau in die Vorschau: Rot kommt zuletzt und soll zünden. Bis dahin darf nichts "
            "platzen. Leg Gelb und Grün so, dass sie erst beim Nachfallen zu viert sind.",
            en="Look at the preview: red comes last, to set off the chain. Nothing may pop until "
            "then. Lay yellow and green so that they make four only after falling.",
        ),
        picture="""
            ...B..
            ...AB.
            D.AABC
        """,
        pair_letters="BC CC AD",
        goal=Goal(Measure.CHAIN_STEPS, 3),
    ),
    Lesson(
        id="two-colours",
        title=Text(de="Zwei Farben auf einmal", en="Two colours at once"),
        tip=Text(
            de="Jede weitere Farbe in derselben Stufe bringt einen Bonus von 3. Dreh das Paar so, "
            "dass in der Lücke jede Hälfte neben ihrer Farbe landet.",
            en="Each further colour in the same step earns a bonus of 3. Turn the pair so that "
            "each half lands beside its own colour in the gap.",
        ),
        picture="""
            ....AB
            ABA.CC
            DDD.BC
        """,
        pair_letters="CD",
        goal=Goal(Measure.COLOURS_AT_ONCE, 2),
    ),
    Lesson(
        id="big-chain",
        title=Text(de="Große Kette", en="Big chain"),
        tip=Text(
            de="Vier Stufen stehen schon. Für die fünfte gehört Rot auf die blaue Spalte, für die "
            "sechste fehlen oben zwei gelbe. Zünde erst mit dem letzten Paar, ganz links.",
            en="Four steps are ready. The fifth needs red on the blue column, and the sixth two "
            "more yellow ones on top. Wait for the last pair to set it off, on the far left.",
        ),
        picture="""
            .....B
            .BCD.B
            .ABCDA
            .ABCDA
            .ABCDA
        """,
        pair_letters="AB AB AD",
        goal=Goal(Measure.CHAIN_STEPS, 6),
    ),
)
