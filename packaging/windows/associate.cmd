@echo off
rem Makes a double click on a .physrec file open it in the physbed.exe beside this
rem file, for this user only. Run it again if the folder moves. /remove undoes it.
setlocal DisableDelayedExpansion
set "classes=HKCU\Software\Classes"

if /i "%~1"=="/remove" goto remove
if not exist "%~dp0physbed.exe" goto unpack
reg add "%classes%\physbed.Recording" /ve /d "physbed recording" /f >nul || goto failed
reg add "%classes%\physbed.Recording\DefaultIcon" /ve /d "%~dp0physbed.exe,0" /f >nul || goto failed
rem The carets keep the path within quotes for cmd, in case it has an ampersand.
reg add "%classes%\physbed.Recording\shell\open\command" /ve /f /d ^"\"%~dp0physbed.exe\" \"%%1\"^" >nul || goto failed
reg add "%classes%\.physrec" /ve /d "physbed.Recording" /f >nul || goto failed
echo Recordings now open in physbed.
pause
exit /b 0

:remove
reg delete "%classes%\.physrec" /f >nul 2>&1
reg delete "%classes%\physbed.Recording" /f >nul 2>&1
echo Recordings no longer open in physbed.
exit /b 0

:unpack
echo physbed.exe is not beside this file. Extract the whole zip, and run this from there.
pause
exit /b 1

:failed
echo The registry could not be changed. Right-click a recording, and choose physbed.exe under "Open with".
pause
exit /b 1
