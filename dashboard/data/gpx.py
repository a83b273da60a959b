"""From a GPX document to a table of points."""

from typing import Any

import gpxpy
import pandas as pd

from dashboard.data import limits


def read_points(text: str) -> tuple[pd.DataFrame, list[str]]:
    """Time, latitude, longitude, elevation and segment of each track point, and notes on the rest."""
    if "<!DOCTYPE" in text:  # its entities could swell without limit
        raise ValueError("A GPX file has no DOCTYPE, but this one does. Export it again from its program.")
    if sum(text.count(tag) for tag in ("<trkpt", "<rtept", "<wpt")) > limits.GPX_POINTS:
        raise ValueError(f"The file has over {limits.GPX_POINTS:,} points, the limit for GPX. Convert it to CSV.")
    try:
        document = gpxpy.parse(text)
    except (gpxpy.gpx.GPXException, ValueError) as error:
        raise ValueError("The file is not whole GPX: it seems to be cut or damaged.") from error

    tracked = [segment.points for track in document.tracks for segment in track.segments]
    routes = [route.points for route in document.routes]
    kinds: list[list[Any]] = [tracked, routes, [document.waypoints]]
    segments = next(filter(any, kinds), None)
    if segments is None:
        raise ValueError("The GPX file holds no points.")
    rows = [
        (_time_of(point), point.latitude, point.longitude, point.elevation, f"segment {number}")
        for number, points in enumerate(segments, 1)
        for point in points
    ]
    table = pd.DataFrame(rows, columns=["time", "latitude", "longitude", "elevation", "segment"])
    table["time"] = pd.to_datetime(table["time"], format="ISO8601", utc=True)  # GPX times are UTC unless marked
    table["elevation"] = table["elevation"].astype(float)

    notes = []
    if empty := sum(not points for points in segments):
        notes.append(f"Empty segments were skipped: {empty}.")
    if others := len(document.waypoints) + sum(map(len, routes + tracked)) - len(rows):
        notes.append(f"Waypoints and route points are no part of the track, and were skipped: {others}.")
    return table.dropna(axis=1, how="all"), notes


def _time_of(point: Any) -> str | None:
    """A point's time in ISO 8601, if it has one."""
    return point.time.isoformat() if point.time else None
