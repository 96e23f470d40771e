<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006"
             xmlns:l="http://libreoffice.org/extensions/description/2011"
             xmlns:d="http://openoffice.org/extensions/description/2006"
             xmlns:xlink="http://www.w3.org/1999/xlink">
  <identifier value="org.calcagent"/>
  <version value="0.1.0"/>
  <dependencies>
    <l:LibreOffice-minimal-version value="7.4" d:name="LibreOffice 7.4"/>
  </dependencies>
  <display-name><name lang="en">Calc Agent</name></display-name>
  <extension-description>
    <src lang="en" xlink:href="META-INF/description.txt"/>
    <src lang="de" xlink:href="META-INF/description-de.txt"/>
    <src lang="es" xlink:href="META-INF/description-es.txt"/>
    <src lang="fr" xlink:href="META-INF/description-fr.txt"/>
    <src lang="ru" xlink:href="META-INF/description-ru.txt"/>
    <src lang="zh-CN" xlink:href="META-INF/description-zh-CN.txt"/>
    <src lang="zh-TW" xlink:href="META-INF/description.txt"/>
  </extension-description>
  <icon><default xlink:href="oxt/icons/extension.png"/></icon>
</description>
