-- The manifest is read once, so the views show one commit. Load them again to see a later one.
set variable lexadapt_manifest = (
    select content::json from read_text(lexadapt_path('_store.json'))
)
