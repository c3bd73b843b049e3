<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-thymus-project">
    <comment>Thymus project</comment>
    <sub-class-of type="application/json"/>
    <icon name="thymus"/>
    <glob pattern="*.thymus"/>
  </mime-type>
  <mime-type type="text/x-arff">
    <comment>ARFF table</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.arff"/>
  </mime-type>
  <mime-type type="text/x-bif">
    <comment>Bayesian network</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.bif"/>
  </mime-type>
</mime-info>
