import gzip
import random
from contextlib import suppress

import datacollect as dc
import pandas as pd
import pytest
from datacollect.acquisition.extract.pages.page import Page
from datacollect.acquisition.extract.pages.tables import tables_in

PORTS = "<table><tr><th>Port<th>Tonnes<tr><td>Oslo<td>5,400<tr><td>Málaga<td>70</table>"


def only(html, **options):
    (frame,) = dc.extract_tables(html, **options)
    return frame


def rows(html):
    return only(html).astype(object).where(lambda frame: frame.notna(), None).to_numpy().tolist()


def test_cells_are_typed_as_a_file_s_are():
    frame = only(
        "<table><tr><th>zip<th>land<th>id<th>day<th>cost"
        "<tr><td>00501<td>NA<td>9007199254740993<td>2024-03-01<td>$1,200.50"
        "<tr><td>02134<td>FR<td>&mdash;<td>2024-03-02<td>\u22123</table>"
    )
    assert frame.iloc[0].tolist() == ["00501", "NA", 2**53 + 1, pd.Timestamp("2024-03-01"), 1200.5]
    assert frame["id"].isna().tolist() == [False, True] and frame["cost"][1] == -3
    assert only(PORTS, typed=False)["Tonnes"].tolist() == ["5,400", "70"]


def test_a_date_that_reads_two_ways_stays_text_until_told():
    html = "<table><tr><th>day<tr><td>01/02/2024<tr><td>03/04/2024</table>"
    assert "dayfirst" in only(html).attrs["notes"][0]
    assert only(html, dayfirst=True)["day"][0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize("cell", ["<th{}>", "<td{}><b>", "<td{}>"])
def test_a_header_of_two_rows_with_merged_cells(cell):
    plain, down, across = (cell.format(span) for span in ("", " rowspan=2", " colspan=2"))
    frame = only(
        f"<table><tr>{down}Port{across}Tonnes<tr>{plain}in{plain}out"
        "<tr><td rowspan=2>Oslo<td>1<td>2<tr><td colspan=2>3</table>"
    )
    assert list(frame) == ["Port", "Tonnes in", "Tonnes out"]
    assert frame.to_numpy().tolist() == [["Oslo", 1, 2], ["Oslo", 3, 3]]


def test_titles_groups_repeated_headers_and_totals_are_not_rows():
    frame = only(
        "<table><tr><th colspan=2>Harbours<tr><th>Port<th>Tonnes<tr><th colspan=2>North"
        "<tr><td>Oslo<td>5<tr><td colspan=2>Frozen in May<tr><th>Port<th>Tonnes"
        "<tr><th colspan=2>South<tr><td>Lima<td>7<tfoot><tr><td>Total<td>12</table>"
    )
    assert frame.fillna("").to_dict("list") == {
        "Port": ["Oslo", "Lima"],
        "Tonnes": [5, 7],
        "group": ["North", "South"],
        "note": ["Frozen in May", ""],
    }
    assert frame.attrs["caption"] == "Harbours" and "Total 12" in frame.attrs["notes"][0]


@pytest.mark.parametrize(
    ("html", "caption"),
    [
        (PORTS.replace("<tr>", "<caption>Own</caption><tr>", 1), "Own"),
        (f"<figure>{PORTS}<figcaption>Under</figcaption></figure>", "Under"),
        (f"<p><b>Table 5: Trade</b><p>{PORTS}", "Table 5: Trade"),
        (f"<p>Some words.</p>{PORTS}", "Ports"),
    ],
)
def test_captions(html, caption):
    assert only(f"<h2>Ports<a>¶</a></h2>{html}").attrs["caption"] == caption


def test_a_cell_reads_as_a_browser_shows_it():
    cells = [
        "Os<b>lo</b><sup class=reference>[1]</sup><span style='display: none'>9</span>",
        "a<br>b<script>c</script><!-- d -->",
        "10<sup>3</sup>",
        "<i>10</i><!-- e --><sup>3</sup>",
        "<img alt=Yes src=tick.png>",
    ]
    html = "<table><tr><th><button>x</button>" + "".join(f"<tr><td>{cell}" for cell in cells)
    assert only(html)["x"].tolist() == ["Oslo", "a; b", "10^3", "10^3", "Yes"]


@pytest.mark.parametrize(
    "cell",
    [
        "150<sup><a href=#note>1</a></sup>",
        "150<a href=page.html#note><sup>1</sup></a>",
        "<del>200</del> <ins>150</ins>",
        "<s>150</s>",
        "<span class=sortkey>7002 </span>150",
        "<span style='visibility:hidden'>0</span>150",
        "<svg aria-label=150><text>9</text></svg>",
    ],
)
def test_marks_and_old_prices_do_not_change_a_number(cell):
    assert only(f"<table><tr><th><div><button>x</button></div><tr><td>{cell}")["x"][0] == 150


def test_signs_in_columns_of_their_own_rejoin_their_numbers():
    frame = only(
        "<table><tr><th><th colspan=2>2024<th><th>Coin<th>Rate"
        "<tr><td>Sales<td>$<td>1,200<td><td>$<td>1<tr><td>Costs<td><td>(300<td>)<td>$<td>2"
        "<tr><td>Net<td colspan=2>900<td><td>$<td>3"
    )
    assert frame["2024"].tolist() == [1200, -300, 900] and list(frame)[2:] == ["Coin", "Rate"]


def test_keys_that_recur_in_an_infobox_take_their_heading():
    box = only(
        "<table><tr><th>Land<td>Norway<tr><th colspan=2>Area<tr><th>\u2022 Total<td>480"
        "<tr><th>People<td>(2020)<tr><th>\u2022 Total<td>7"
        "<tr><th colspan=2>Port<tr><th>Built<td>1<tr><th colspan=2>Fort<tr><th>Built<td>2"
    )
    assert list(box) == ["Land", "Area Total", "People", "People Total", "Port Built", "Fort Built"]


@pytest.mark.parametrize(
    ("html", "shape"),
    [
        ("<table><tr><td>Brand<td>Acme<tr><td>Color<td>Red", (2, 2)),
        ("<table><tr><th>Weight<td>1.2 kg", (1, 1)),
        ("<table class=menu><tr><th>Dish<th>Price<tr><td>Soup<td>5", (1, 2)),
        ("<table><tr class=colhead><td>Name<td>Town<tr><td>Ann<td>Oslo<tr><td>Bo<td>Lima", (2, 2)),
        ("<table><tr><td>Plan<td>Mail<td>Chat<tr><td>A<td>*<td><tr><td>B<td><td>*", (3, 3)),
        ("<table>" + "".join(f"<tr><td><h3>Lamp {n}</h3><td>${n}" for n in range(3)), (3, 2)),
        (
            "<table>" + "".join(f"<tr><td><a href=a>Oslo harbour {n}</a><td>{n}" for n in "123"),
            (3, 2),
        ),
    ],
    ids=range(7),
)
def test_data_is_kept_though_its_markup_does_not_say_so(html, shape):
    assert only(html).shape == shape


def test_vertical_tables_are_turned():
    box = only(
        "<table><tr><th colspan=2>Oslo<tr><td colspan=2><img src=a.png><tr><th>Land<td>Norway"
        "<tr><th>People<td>700,000<tr><th rowspan=2>Twins<td>Lima<tr><td>Rome</table>"
    )
    assert box.to_dict("records") == [{"Land": "Norway", "People": 700_000, "Twins": "Lima; Rome"}]
    assert (box.attrs["kind"], box.attrs["caption"]) == ("vertical", "Oslo")
    two = "<table><tr><th>Port<td>Oslo<td>Lima<tr><th>Tonnes<td>5<td>7<tr><th>Docks<td>1<td>2"
    assert rows(two) == [["Oslo", 5, 1], ["Lima", 7, 2]]
    pairs = "<table><tr><td>Name:<td>Ann<td>Age:<td>40<tr><td>Town:<td>Oslo<td>Pets:<td>2"
    assert list(only(pairs)) == ["Name", "Age", "Town", "Pets"]
    across = "<table><tr><th>Oslo<td>Norway<td>5<tr><th>Lima<td>Peru<td>7"
    assert rows(across) == [["Oslo", "Norway", 5], ["Lima", "Peru", 7]]


def test_layout_is_dropped_and_the_table_inside_it_is_kept():
    menu = "".join(f"<tr><td><a href=a>Page {n}</a><td><a href=b>Part {n}</a>" for n in range(4))
    form = "".join(f"<tr><td>{name}:<td><input>" for name in ("Name", "Mail", "Town"))
    page = (
        f"<table><tr><td>Logo<td><h1>Site</h1><tr><td><table>{menu}</table><td>{PORTS}"
        f"<table>{form}</table><tr><td>About<td>Legal</table>"
    )
    assert rows(page) == [["Oslo", 5400], ["Málaga", 70]]


def test_a_table_in_a_cell_adds_no_rows_to_the_one_around_it():
    outer, inner = dc.extract_tables(f"<table><tr><th>Land<th>Ports<tr><td>X<td>{PORTS}</table>")
    assert outer.shape == (1, 2) and inner.shape == (2, 2)


def test_a_row_of_an_inner_table_is_one_line_though_its_cells_hold_paragraphs():
    inner = "<table><tr><td><p>a</td><td>b<td><div><p>c</div></table>"
    outer = dc.extract_tables(f"<table><tr><th>x<th>y<tr><td>1<td>{inner}</table>")[0]
    assert outer["y"].tolist() == ["a; b c"]


def test_a_term_s_descriptions_are_joined_and_traced():
    html = "<dl><dd>stray<dt>a<dd><p>one<p>two<dd>three<dt>b<dd>four<dt>c<dd>five</dl>"
    assert rows(html) == [["a", "one; two; three"], ["b", "four"], ["c", "five"]]
    text, spans = next(tables_in(Page("p", html))).origin(0)
    assert [text[start:stop].split() for start, stop in spans] == [["a"], ["one", "two", "three"]]


def test_regular_lists_become_tables_and_others_do_not():
    films = (
        "<ol><li><i>Up, Down</i> (2009), 96<li><i>Jaws</i> (1975), 124<li><i>Ran</i> (1985), 162"
    )
    assert rows(films) == [["Up, Down", 2009, 96], ["Jaws", 1975, 124], ["Ran", 1985, 162]]
    assert rows("<dl><dt>Born:<dd>1900<dt>Home:<dd>Oslo</dl>") == [[1900, "Oslo"]]
    prose = (
        "<ul><li>It rains, so we stay in all day long<li>We go<li>Then, if you like, we eat</ul>"
    )
    assert dc.extract_tables(prose + f"<nav>{films}</nav>") == []
    assert dc.extract_tables("<ul>" + "<li>Fixed: it no longer stops when it rains" * 4) == []
    assert dc.extract_tables(films, lists=False) == []


@pytest.mark.parametrize(
    ("declared", "actual", "word"),
    [
        ("windows-1251", "cp1251", "Киев"),
        ("Shift_JIS", "cp932", "東京"),
        ("latin1", "utf-8", "Łódź"),
    ],
)
def test_a_declared_encoding_counts_unless_the_file_is_utf8(tmp_path, declared, actual, word):
    path = tmp_path / "page.html"
    path.write_bytes(f"<meta charset={declared}><table><tr><th>a<tr><td>{word}".encode(actual))
    assert rows(path) == [[word]]


def test_files_folders_and_encodings(tmp_path):
    (tmp_path / "a.html").write_bytes(PORTS.encode("cp1252"))
    (tmp_path / "b.HTM").write_bytes(PORTS.encode("utf-16"))
    (tmp_path / "c.html.gz").write_bytes(gzip.compress(PORTS.encode()))
    (tmp_path / "a_files").mkdir()
    (tmp_path / "a_files" / "advert.html").write_text(PORTS, encoding="utf-8")
    assert [frame["Port"][1] for frame in dc.extract_tables(tmp_path)] == ["Málaga"] * 3
    assert only(pd.Series({"mine": PORTS, "absent": None})).attrs["page"] == "mine"


@pytest.mark.parametrize(
    ("html", "message"),
    [
        ("http://localhost/page.html", "nothing is fetched"),
        ("absent.html", "neither markup nor a file"),
        ("x" * 10**6, "neither markup nor a file"),
        (b"<table>", "bytes"),
        ([None], "Page 0"),
        ("<\0\1", "binary"),
        ("<div>" * 10**5, "nests"),
        ("<ul><li>" * 10**5, "nests"),
        ("<table>" + ("<tr>" + "<td colspan=1000 rowspan=0>x" * 9) * 500, "colspan"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_says_why(html, message):
    with pytest.raises(dc.InputError, match=message):
        dc.extract_tables(html)


def test_huge_spans_long_lines_and_unclosed_tags_still_give_the_table():
    title = "<tr><td colspan=99999999999>T<tr><th>a<th>b"
    assert only(f"<table>{title}" + "<tr><td><font><b>x<td>1" * 3000).shape == (3000, 2)
    assert rows("<table><tr><th>a<th>b<tr><td rowspan=65534>x<td colspan=-1>1") == [["x", 1]]
    assert len(rows(f"<table><tr><th>a<tr><td>{'1 ' * 10**6}x")[0][0]) > 10**6
    assert len(dc.extract_tables("<table><tr><th>a<th>b<tr><td>1<td>" * 600)) <= 4
    assert dc.extract_tables("<x-y>" * 20_000 + PORTS)[0].shape == (2, 2)


def test_any_soup_of_tags_gives_tables_or_an_input_error():
    tags = "table tr tr td td td th thead tfoot caption ul li li dl dt dd b a p h2 div span br sup"
    extras = [
        "",
        "",
        "",
        " colspan=2",
        " rowspan=0",
        " rowspan=3",
        " colspan=x",
        " class=k",
        " hidden",
    ]
    words = ["a", "Key:", "1", "2,5", "x - y", "(z)", ", ", "&#0;", "\ud800", " ", "Total"]
    chance, found = random.Random(0), 0

    def token():
        tag = chance.choice(tags.split())
        opening = f"<{tag}{chance.choice(extras)}>"
        return chance.choice([opening, opening, f"</{tag}>", "", ""]) + chance.choice(words)

    for _ in range(60):
        pages = ["<table>" + "".join(token() for _ in range(80)) for _ in range(2)]
        for frame in dc.extract_tables(pages):
            found += 1
            assert frame.size and frame.columns.is_unique
        with suppress(dc.InputError):
            wrapper = dc.infer_wrapper(pages)
            assert len(wrapper.apply(pages)) == 2
    assert found > 6


def test_merged_cells_far_down_a_long_table_move_only_their_neighbours():
    plain = "<tr><td>a<td>b<td>c" * 150
    merged = "<tr><td rowspan=2>x<td colspan=2>y<tr><td>z<td><p>u<p>v"
    found = rows(f"<table><tr><th>p<th>q<th>r{plain}{merged}{plain}")
    abc = [["a", "b", "c"]] * 150
    assert found == [*abc, ["x", "y", "y"], ["x", "z", "u; v"], *abc]


def test_a_row_s_cells_are_found_in_the_table_s_text():
    html = "<table><tr><th>a<th>b<tr><th colspan=2>G<tr><td>x<br>y<tr><td colspan=2>n"
    (table,) = tables_in(Page("0", f"{html}<tr><td colspan=2>o<tr><td>z<td>1"))
    text, spans = table.origin(0)
    assert [text[a:b].split() for a, b in spans] == [["x", "y"], [], ["G"], ["n", "o"]]
