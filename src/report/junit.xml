<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gridjudge" tests="{{ self.cases() }}" failures="{{ self.count("failure") }}" errors="{{ self.count("error") }}">
{%- for suite in suites %}
  <testsuite name="{{ suite.name }}" tests="{{ suite.cases.len() }}" failures="{{ suite.count("failure") }}" errors="{{ suite.count("error") }}" skipped="{{ suite.count("skipped") }}" time="{{ "{:.3}"|format(suite.seconds()) }}">
  {%- for case in suite.cases %}
    <testcase name="{{ case.name }}" classname="{{ suite.name }}" time="{{ "{:.3}"|format(case.seconds) }}">
    {%- if !case.element.is_empty() -%}
      <{{ case.element }} message="{{ case.message }}">{{ case.detail }}</{{ case.element }}>
    {%- else if !case.detail.is_empty() -%}
      <system-out>{{ case.detail }}</system-out>
    {%- endif -%}
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
