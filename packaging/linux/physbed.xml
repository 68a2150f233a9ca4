<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-physrec">
    <comment>physbed recording</comment>
    <icon name="physbed"/>
    <glob pattern="*.physrec"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x89PHYSREC"/>
      <!-- A stream that a game wrote to a file. -->
      <match type="string" offset="0" value="\x89PBSTRM\n"/>
    </magic>
  </mime-type>
</mime-info>
