-- The dates of spans.py, for the macros.
set variable spans = {
    'last': $last::date,
    'recent_from': $recent_from::date,
    'before_from': $before_from::date,
    'chart_from': $chart_from::date,
    'unit': $unit::varchar
}
