; Installs for one user, with no administrator's rights. Its pages use only Windows' standard controls, which screen readers know.
Target amd64-unicode
!include MUI2.nsh
Name Descry
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Descry"
InstallDirRegKey HKCU "Software\Microsoft\Windows\CurrentVersion\Uninstall\Descry" InstallLocation

!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Descry"
!define OPENER "Software\Classes\Applications\descry-desktop.exe"
!define MUI_FINISHPAGE_RUN "$INSTDIR\descry-desktop.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows cannot replace a program that is running.
!macro QuitDescry
	nsExec::Exec '"$INSTDIR\descry.exe" send quit'
	Pop $0
	StrCmp $0 0 0 +2
	Sleep 3000
!macroend

Section
	!insertmacro QuitDescry
	SetOutPath $INSTDIR
	File /r "${STAGE}/Descry/*"
	WriteUninstaller "$INSTDIR\uninstall.exe"
	CreateShortcut "$SMPROGRAMS\Descry.lnk" "$INSTDIR\descry-desktop.exe"
	WriteRegStr HKCU "${OPENER}" FriendlyAppName Descry
	WriteRegStr HKCU "${OPENER}\shell\open\command" "" '"$INSTDIR\descry-desktop.exe" "%1"'
	WriteRegStr HKCU "Software\Classes\SystemFileAssociations\image\OpenWithList\descry-desktop.exe" "" ""
	WriteRegStr HKCU "${UNINSTALL}" DisplayName Descry
	WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
	WriteRegStr HKCU "${UNINSTALL}" InstallLocation $INSTDIR
	WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; The user's settings, history and models stay.
Section Uninstall
	!insertmacro QuitDescry
	!include "${STAGE}/remove.nsh"
	Delete "$INSTDIR\uninstall.exe"
	RMDir $INSTDIR
	Delete "$SMPROGRAMS\Descry.lnk"
	DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" Descry
	DeleteRegKey HKCU "Software\Classes\SystemFileAssociations\image\OpenWithList\descry-desktop.exe"
	DeleteRegKey HKCU "${OPENER}"
	DeleteRegKey HKCU "${UNINSTALL}"
SectionEnd
