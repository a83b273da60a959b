"""A viewer's state, rendering, caches and slow jobs. Nothing here knows Streamlit."""
