<?xml version="1.0" encoding="UTF-8" ?>
<testsuite tests="3" failures="1" name="CartTest" time="0.067" errors="0" skipped="1">
  <testcase classname="CartTest" name="adds" time="0.024"/>
  <testcase classname="CartTest" name="fails" time="0.021">
    <failure message="&lt;no&gt;" type="java.lang.AssertionError">java.lang.AssertionError: &lt;no&gt;
</failure>
  </testcase>
  <testcase classname="CartTest" name="waits" time="0.022">
    <skipped/>
  </testcase>
</testsuite>