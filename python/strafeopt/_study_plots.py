"""The study's figures."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from ._study_courses import Losses
from ._study_plane import BASE, Speeds

_AXIS_LABELS = {
    "slope": "slope: the normal's degrees above the horizontal",
    "frame_ms": "frames a second",
    "air_acceleration": "sv_airaccelerate",
    "seconds": "length of the run, s",
}
_LINES = (
    ("bound", "proved bound", "k:"),
    ("search", "search: best found for the run", "o-"),
    ("constant", "best constant angle", "s-"),
    ("greedy", "greedy: best for each frame", "^-"),
)


def _file_bytes(figure: Figure, extension: str) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format=extension, dpi=110)
    return stream.getvalue()


def plane_plot(sweeps: Mapping[str, Mapping[float, Speeds]], extension: str) -> bytes:
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    for axes, (key, sweep) in zip(figure.subplots(2, 2).flat, sweeps.items()):
        places = [1000 / value if key == "frame_ms" else value for value in sweep]
        for field, label, style in _LINES:
            axes.plot(places, [getattr(speeds, field) for speeds in sweep.values()], style, label=label, markersize=4)
        if key in ("frame_ms", "air_acceleration"):
            axes.set_xscale("symlog", linthresh=1)
        axes.set_xticks(places, [f"{place:.4g}" for place in places])
        axes.minorticks_off()
        axes.set(xlabel=_AXIS_LABELS[key], ylabel="final horizontal speed")
    figure.axes[0].legend(fontsize="small")
    figure.suptitle(
        f"From 500 along a ramp. Unless varied: {BASE['slope']:g}°, {1000 / BASE['frame_ms']:g} frames a second, "
        f"sv_airaccelerate {BASE['air_acceleration']:g}, {BASE['seconds']:g} s"
    )
    return _file_bytes(figure, extension)


def courses_plot(courses: Sequence[tuple[str, Losses]], extension: str) -> bytes:
    figure = Figure(figsize=(9, 1.4 + 0.4 * len(courses)), layout="constrained")
    rows = range(len(courses))
    losses = [loss for _, loss in courses]
    bars = {
        "route followed, %": [100 * loss.share_followed for loss in losses],
        "legs finished, %": [100 * loss.legs_finished / max(1, loss.legs) for loss in losses],
        "time lost on those legs, %": [
            100 * (loss.greedy_leg_seconds / loss.route_leg_seconds - 1) if loss.route_leg_seconds else float("nan")
            for loss in losses
        ],
    }
    for axes, (label, values) in zip(figure.subplots(1, 3, sharey=True), bars.items()):
        axes.barh(rows, values)
        axes.set(xlabel=label)
    for axes in figure.axes[:2]:
        axes.set_xlim(0, 100)
    figure.axes[0].set_yticks(rows, [name for name, _ in courses], parse_math=False)
    figure.axes[0].invert_yaxis()
    figure.suptitle("Greedy play against the best route found")
    return _file_bytes(figure, extension)
