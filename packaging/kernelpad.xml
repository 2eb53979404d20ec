<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kernelpad-project">
    <comment>Kernelpad project</comment>
    <sub-class-of type="text/plain"/>
    <icon name="kernelpad"/>
    <glob pattern="*.kpad"/>
  </mime-type>
  <mime-type type="application/x-kernelpad-pack">
    <comment>Kernelpad pack</comment>
    <sub-class-of type="application/zip"/>
    <icon name="kernelpad"/>
    <glob pattern="*.kpack"/>
  </mime-type>
</mime-info>
