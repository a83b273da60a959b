"""Frozen settings -> results, through `core`. Nothing here knows Streamlit or Plotly."""
