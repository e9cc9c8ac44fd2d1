"""One X screen divided into two monitors, with the terminal on the first."""

from tests.e2e.stage import SHOP, sent_pictures, value
from tests.support.browser import Browser
from tests.support.wire import click, computer, type_text
from tests.support.xdisplay import require

LEFT, TOP, SIZE = 900, 200, (1000, 800)


def test_the_second_monitor_is_all_that_is_seen_and_driven(x, start):
    require("xrandr")
    x.run("xrandr", "--setmonitor", "*one", "900/240x1080/290+0+0", "screen")
    x.run("xrandr", "--setmonitor", "two", f"1000/260x800/210+{LEFT}+{TOP}", "none")
    page = f"{SHOP}<style>body {{ background: #08f }}</style>"
    with Browser(x, page, position=(LEFT + 20, TOP + 20), size=(900, 700)) as shop:
        across, down = shop.centre("#name")
        filling = computer(click(across - LEFT, down - TOP), type_text("Ada"))
        tui, server = start(filling, options=["--monitor", 2], geometry="100x40+0+0")
        tui.answer("y", "b")
        assert (tui.finished(), value(shop, "name")) == (0, "Ada")
    picture = sent_pictures(server)[-1].convert("RGB")
    assert (picture.size, picture.getpixel((800, 600))) == (SIZE, (0, 136, 255))
