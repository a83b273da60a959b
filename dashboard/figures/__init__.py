"""Results -> scenes: Plotly figures as plain dicts, with their notes. Nothing here knows Streamlit."""
