"""The widgets and charts that the pages share. No other package imports Streamlit."""
