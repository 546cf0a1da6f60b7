<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gridjudge" tests="{{ self.cases() }}" failures="{{ self.failures() }}" errors="{{ self.errors() }}">
{%- for suite in suites %}
  <testsuite name="{{ suite.name }}" tests="{{ suite.cases.len() }}" failures="{{ suite.failures() }}" errors="{{ suite.errors() }}" skipped="{{ suite.skipped() }}" time="{{ "{:.3}"|format(suite.seconds()) }}">
  {%- for case in suite.cases %}
    <testcase name="{{ case.name }}" classname="{{ suite.name }}" time="{{ "{:.3}"|format(case.seconds) }}">
    {%- if let Some(element) = case.status.element() -%}
      <{{ element }} message="{{ case.message }}">{{ case.detail }}</{{ element }}>
    {%- else if !case.detail.is_empty() -%}
      <system-out>{{ case.detail }}</system-out>
    {%- endif -%}
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
