-- The manifest is read once, so the views show one commit. Load them again to see a later one.
create or replace temporary macro lexadapt_path(file) as
regexp_replace(getvariable('lexadapt_store'), '([\[*?])', '[\1]', 'g') || '/' || file;

set variable lexadapt_manifest = (
    select content::json from read_text(lexadapt_path('_store.json'))
);

create or replace temporary macro lexadapt_files(json_path) as
list_transform(
    json_extract_string(getvariable('lexadapt_manifest'), json_path),
    lambda file: lexadapt_path(file)
);

create or replace temporary macro lexadapt_value(json_path) as
json_extract_string(getvariable('lexadapt_manifest'), json_path);

create or replace temporary macro lexadapt_records(json_path) as table
select unnest(json_extract(getvariable('lexadapt_manifest'), json_path)) as record
