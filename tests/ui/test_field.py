import math

import numpy as np
import pygame
import pytest

from nero.arena.frame import FIGURE, LONG_AGO, Frame
from nero.arena.level import Enemy, Flag, Goal, Level, Wall
from nero.arena.rulebook import rules_named
from nero.ui.field import art
from nero.ui.field.camera import Camera
from nero.ui.field.senses import draw_senses
from nero.ui.field.view import FieldView

VIEWPORT = pygame.Rect(100, 50, 640, 480)


def frame(tick, *points, **fields):
    figures = np.zeros(len(points), FIGURE)
    figures["x"], figures["y"] = np.reshape(points, (-1, 2)).T
    whole = {"active": True, "health": 5, "shot_age": LONG_AGO, "hurt_age": LONG_AGO, "arrival_age": LONG_AGO}
    for name, value in (whole | fields).items():
        figures[name] = value
    return Frame(tick, figures)


@pytest.fixture
def view():
    pygame.font.init()
    view = FieldView()
    view.camera.viewport = VIEWPORT.copy()
    return view


def picture(view, shown, level=None, **options):
    surface = pygame.Surface((800, 600))
    view.draw(surface, level or Level(), shown, **options)
    return pygame.surfarray.array3d(surface).astype(int)


def test_zoom_keeps_the_point_under_the_pointer_and_zooming_out_fits():
    camera = Camera()
    fitted, point = camera.scale, camera.to_field((200, 130))
    for _ in range(40):
        camera.zoom_at((200, 130), 1.2)
    assert camera.to_screen(point) == pytest.approx((200, 130))
    assert 4 * fitted < camera.scale < 20 * fitted
    camera.zoom_at((0, 0), 0.001)
    assert (camera.scale, camera.centre) == (fitted, (80, 60))


def test_y_points_up_and_the_field_cannot_be_panned_out_of_sight():
    camera = Camera()
    assert camera.to_screen((0, 120))[1] < camera.to_screen((0, 0))[1]
    camera.pan(1e6, 1e6)
    assert camera.to_screen((0, 120)) == camera.viewport.center


def test_dragging_with_the_right_button_pans_and_stops_following(view):
    view.followed = 0
    picture(view, frame(0, (80, 60)))
    assert view.pixels[0].tolist() == list(VIEWPORT.center)
    assert view.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, button=3, pos=(300, 300)))
    view.handle(pygame.Event(pygame.MOUSEMOTION, pos=(330, 300), rel=(30, 0), buttons=(0, 0, 1)))
    picture(view, frame(0, (80, 60)))
    assert view.pixels[0].tolist() == pytest.approx([VIEWPORT.centerx + 30, VIEWPORT.centery])
    assert not view.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, button=3, pos=(5, 5)))


@pytest.mark.parametrize(("life", "expected"), [(0, 51), (1, 54)])
def test_motion_is_interpolated_within_a_life_only(view, life, expected):
    picture(view, frame(0, (50, 60)))
    picture(view, frame(1, (54, 60), life=life), blend=0.25)
    assert view.camera.to_field(view.pixels[0]) == pytest.approx((expected, 60))


def test_a_robot_turns_the_short_way_round(view):
    picture(view, frame(0, (50, 60), heading=math.pi - 0.2))
    between = picture(view, frame(1, (50, 60), heading=0.2 - math.pi), blend=0.5)
    assert (between == picture(view, frame(1, (50, 60), heading=math.pi))).all()


def test_a_click_finds_the_nearest_robot_that_is_on_the_field(view):
    picture(view, frame(0, (50, 60), (52, 60), (90, 60), active=[True, True, False]))
    found = [view.robot_at(view.camera.to_screen((x, 60))) for x in (50.5, 51.5, 70, 90)]
    assert found == [0, 1, None, None]


@pytest.mark.parametrize(
    "event",
    [
        {"shot_age": 0, "shot_x": 90, "shot_y": 60},
        {"hurt_age": 0},
        {"arrival_age": 0, "arrival_x": 90, "arrival_y": 60},
        {"health": 2},
        {"active": False, "health": 0, "hurt_age": 3},
    ],
)
def test_each_event_shows(view, event):
    quiet = frame(0, (50, 60), active=event.get("active", True))
    assert (
        picture(view, quiet, colour_by="side") != picture(view, frame(0, (50, 60), **event), colour_by="side")
    ).any()


def test_sides_differ_in_outline_as_well_as_colour():
    outlines = [pygame.mask.from_surface(art.render(name, 40, art.WHITE)) for name in art.SIDE_SHAPES]
    assert outlines[0].overlap_area(outlines[1], (0, 0)) < 0.75 * outlines[0].count()


@pytest.mark.parametrize("size", [(30, 30), (2000, 2000), (30, 2000)])
@pytest.mark.parametrize("zoom", [1, 1000])
def test_any_field_at_any_zoom_stays_inside_the_viewport(view, size, zoom):
    middle = (size[0] / 2, size[1] / 2)
    level = Level(
        size=size,
        goal=Goal(reach="flag", within=2000, keep_away=2000),
        walls=(Wall((0, 0), size), Wall(middle, middle)),
        flags=(Flag(middle),),
        enemies=(
            Enemy("turret", middle),
            Enemy("rover", (0, 0), route="circle"),
            Enemy("rover", size, path=(middle,)),
        ),
    )
    view.camera.fit(size)
    view.camera.zoom_at(VIEWPORT.center, zoom)
    view.selected = view.followed = 7  # Deleted since.
    drawn = picture(view, frame(0, middle, (0, 0), side=[0, 1], shot_age=0), level).any(axis=2)
    assert (
        drawn[VIEWPORT.left + 10 : VIEWPORT.right - 10, VIEWPORT.top + 10 : VIEWPORT.bottom - 10].mean()
        > 0.99
    )
    drawn[VIEWPORT.left : VIEWPORT.right, VIEWPORT.top : VIEWPORT.bottom] = False
    assert not drawn.any()


def test_an_edit_shows_at_once(view):
    before = picture(view, frame(0))
    after = picture(view, frame(0), Level(walls=(Wall((80, 10), (80, 110)),)))
    assert after[VIEWPORT.center].sum() > before[VIEWPORT.center].sum() + 100


def test_a_radar_slice_is_drawn_on_the_side_that_reads():
    rules, camera, surface = rules_named("nero"), Camera(), pygame.Surface((640, 480))
    inputs = np.array([name == "flag_left" for name in rules.input_names], dtype=float)
    draw_senses(surface, camera, rules, frame(0, (80, 60)).figures[0], inputs)
    assert surface.get_at(camera.to_screen((83, 69))).r > 40
    assert surface.get_at(camera.to_screen((83, 51))).r == 0


def test_the_sprite_cache_is_bounded():
    sprites = art.Sprites()
    sprites.MAX_PIXELS = 10_000
    for degrees in range(50):
        assert sprites["robot", 50, art.WHITE, degrees, 1, False].size == (50, 50)
    assert len(sprites) <= 5


def test_a_turret_arc_stops_at_a_wall(view):
    walls = (Wall((90, 60), (90, 90)),)
    bare = picture(view, frame(0), Level(walls=walls))
    armed = picture(view, frame(0), Level(walls=walls, enemies=(Enemy("turret", (100, 60), sweep="wide"),)))
    exposed, sheltered, behind = (
        tuple(map(int, view.camera.to_screen(point))) for point in ((80, 52), (80, 68), (110, 60))
    )
    assert armed[exposed][0] > bare[exposed][0] + 10
    assert (armed[sheltered] == bare[sheltered]).all()
    assert (armed[behind] == bare[behind]).all()
