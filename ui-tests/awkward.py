"""The tour's first cell. Cells, columns, classes and files have markup, quotes and formulas."""

from pathlib import Path

import datacollect as dc
import numpy as np
import pandas as pd

TRAP = "<img src=/dc-trap onerror='window.ran=1'>"
KEY, TEXT, SIZE = "<u>id", '<u>"note" $x$', "=size's $x$"
AREA, TARGET = "<u>area\\n $x$", '<u>it\'s "busy" $x$'
YES, NO = "<u>yes's $x$", '=NO("x")\\'
FILE = "<u>'rent' \"s\" $x$"

random, n = np.random.default_rng(0), 240
size, rent = random.normal(50, 10, n).round(1), random.normal(size=n).round(2)
area = random.choice(["<u>north $x$", '@south "side"', "+west's"], n)
busy = (size - 50) / 10 + 2 * rent + (area == "+west's") + random.normal(0, 0.4, n) > 0.3
words = np.where(busy ^ (random.random(n) < 0.3), "crowded", "quiet")
shops = pd.DataFrame(
    {
        KEY: [f"<u>{row:03}" for row in range(n)],
        TEXT: [f"A {word} shop on day {row} {TRAP} $x$" for row, word in enumerate(words)],
        SIZE: size,
        AREA: area,
        TARGET: np.where(busy, YES, NO),
    }
)
plain = shops.drop(columns=TEXT)
dirty = plain.copy()
dirty.loc[[3, 9], AREA] = ["<u>nrth $x$", None]
dirty.loc[5, SIZE] = 5000
listings = shops[:30].assign(**{TEXT: shops[TEXT].str.replace("shop on", "shop,")})
more = plain.assign(**{KEY: plain[KEY] + "b"}).rename(columns={SIZE: "<u>floor $x$"})
mistakes = random.random(n) < np.where(area == "+west's", 0.7, 0.05)
first, few, pool = plain[:40], plain[:160], plain[160:]

Path("lake").mkdir()
pd.DataFrame({KEY: shops[KEY], FILE: rent}).to_csv(f"lake/{FILE}.csv", index=False)
Path(f"lake/{FILE}.parquet").write_text("no table")
Path(f"{FILE}.log").write_text(
    "\n".join(f"2024-03-01 10:00:{s:02} INFO sent {s} bytes to {TRAP} $x$" for s in range(20))
)
pages = [
    f"{TRAP}<h1>&lt;u&gt;Book {n} $x$</h1><p>Price: ${n + 5}.50</p>"
    + ("<p class=in>In stock</p>" if n % 3 else "<p class=out>=Sold out</p>")
    for n in range(6)
]

unfinished = shops.assign(**{TARGET: shops[TARGET][:200]})
task = dc.Task(
    unfinished, TARGET, id=KEY, sensitive=[AREA], encoder="tfidf", lake="lake", user="<u>ann $x$"
)
task.add_lf(dc.keyword_lf(YES, ["crowded"], column=TEXT))
task.label({shops[KEY][200]: YES})
answers = pd.DataFrame(
    {"task": key, "worker": f"<u>{worker} $x$", "label": label if random.random() < skill else YES}
    for key, label in zip(shops[KEY][:40], shops[TARGET], strict=False)
    for worker, skill in [("bo", 0.9), ("cy", 0.6), ("di", 0.3)]
)
