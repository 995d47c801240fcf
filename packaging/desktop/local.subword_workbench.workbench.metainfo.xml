<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.subword_workbench.workbench</id>
  <name>Subword Workbench</name>
  <summary>Build and inspect subword vocabularies</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Subword Workbench is for linguists who want to know how a tokenizer treats their language.
      Drop in text, watch a BPE, WordPiece or Unigram vocabulary being learned, and ask how any
      word is cut and why.
    </p>
    <p>
      Import published tokenizers to audit them beside yours, and export files that other tools
      read. Everything happens on your computer.
    </p>
  </description>
  <launchable type="desktop-id">subword-workbench.desktop</launchable>
  <provides>
    <binary>subword-workbench</binary>
    <binary>workbench</binary>
    <mediatype>application/x-subword-workbench</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
