"""Discord's Markdown, as the chronicle sets it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.story.chronicle import prose

HIDDEN = '<span class="spoiler" tabindex="0">'


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("*a* **b** __c__ ~~d~~", "<p><em>a</em> <strong>b</strong> <u>c</u> <s>d</s></p>"),
        ("a ||*b*|| c", f"<p>a {HIDDEN}<em>b</em></span> c</p>"),
        ("||a\n\nb||", f"<p>{HIDDEN}a</span></p><p>{HIDDEN}b</span></p>"),
        ("`||a||` <b>", "<p><code>||a||</code> &lt;b&gt;</p>"),
        ("<@1> <@!1> <@2> <#2>", "<p>&lt;Ada&gt; &lt;Ada&gt; someone another channel</p>"),
        ("<t:0:t>; <t:86400:D>", "<p>00:00 UTC; 2 January 1970</p>"),
        ("<t:60:R>", "<p>1 January 1970, 00:01 UTC</p>"),
        ("<t:99999999999999999999>", "<p>&lt;t:99999999999999999999&gt;</p>"),
        ("<a:raven:5> </story end:5>", "<p>:raven: /story end</p>"),
        ("> a\nb", "<blockquote><p>a</p></blockquote><p>b</p>"),
        (">>> a\nb", "<blockquote><p>a<br>b</p></blockquote>"),
        (">_<\n-# small", "<p>&gt;_&lt;<br>small</p>"),
        ("# Night\n    indented", "<h4>Night</h4><p>indented</p>"),
        ("```Dear sir,\nno.``` Signed", "<pre><code>Dear sir,no.</code></pre><p>Signed</p>"),
        ("[a]: https://b.c", "<p>[a]: https://b.c</p>"),
    ],
)
def test_it_reads_as_in_discord(typed, html):
    assert str(prose.html(typed, {"1": "<Ada>"})).replace("\n", "") == html


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("a ((b)) c ((d))", "a  c"),
        ("((a (b)\nc (d))) e", "e"),
        ("[[a]] (b) [c]", "(b) [c]"),
        ("((a and then b", "((a and then b"),
    ],
)
def test_asides_are_left_out(typed, kept):
    assert prose.without_asides(typed) == kept


PIECES = [
    "||",
    "*",
    "__",
    "`",
    "```",
    "[",
    "](https://a.b)",
    "<",
    ">",
    "<@1>",
    "\n",
    " ",
    "a",
    '"',
    "!",
]
TAGS = "p|br|hr|em|strong|u|code|pre|span|a|blockquote|ul|li"


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_makes_only_our_own_tags_and_closes_them(typed):
    html, open = prose.html(typed, {}), []
    for closing, tag in re.findall(r"<(/?)(\w*)", html):
        assert re.fullmatch(TAGS, tag)
        if closing:
            assert open.pop() == tag
        elif tag not in ("br", "hr"):
            open.append(tag)
    assert not open
