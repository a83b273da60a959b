"""The Streamlit frame that every page shares: presets, tools, controls and the stage."""
