-- What the views use to read the variables `lexadapt_store` and `lexadapt_manifest`.
create or replace temporary macro lexadapt_path(file) as
regexp_replace(getvariable('lexadapt_store'), '([\[*?])', '[\1]', 'g') || '/' || file;

create or replace temporary macro lexadapt_files(json_path) as
list_transform(
    json_extract_string(getvariable('lexadapt_manifest'), json_path),
    lambda file: lexadapt_path(file)
);

create or replace temporary macro lexadapt_value(json_path) as
json_extract_string(getvariable('lexadapt_manifest'), json_path);

create or replace temporary macro lexadapt_period() as
coalesce(lexadapt_value('$.settings.period'), 'month');

create or replace temporary macro lexadapt_table(name) as
lexadapt_path(lexadapt_value('$.tables.' || name));

create or replace temporary macro lexadapt_shards(name) as
lexadapt_files('$.shards[*].derived.' || name);

create or replace temporary macro lexadapt_records(json_path) as table
select unnest(json_extract(getvariable('lexadapt_manifest'), json_path)) as record
