<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="org.calcagent"/>
  <version value="0.1.0"/>
  <display-name><name lang="en">Calc Agent</name></display-name>
</description>
