; Installs for the current user, so it needs no administrator.
; scripts/build-windows defines VERSION, FOLDER, REMOVALS, ICON and OUTPUT.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name Thymus
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Thymus"
BrandingText "Thymus ${VERSION}"

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\thymus.exe"
!insertmacro MUI_PAGE_LICENSE "${FOLDER}/licences/thymus.txt"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!define CLASSES Software\Classes
!define ENTRY Software\Microsoft\Windows\CurrentVersion\Uninstall\Thymus

; Thymus opens the first kind on a double click, unless another program does. The others get it under "Open with".
!macro EachExtension action
    !insertmacro ${action} .thymus Project 1
    !insertmacro ${action} .arff Data 1
    !insertmacro ${action} .bif Data 1
    !insertmacro ${action} .csv Data 0
    !insertmacro ${action} .tsv Data 0
    !insertmacro ${action} .xlsx Data 0
    !insertmacro ${action} .sav Data 0
!macroend

!macro Associate extension kind claims
    WriteRegStr HKCU "${CLASSES}\${extension}\OpenWithProgids" Thymus.${kind} ""
    ReadRegStr $0 HKCR ${extension} ""
    ${If} ${claims} = 1
    ${AndIf} $0 == ""
        WriteRegStr HKCU "${CLASSES}\${extension}" "" Thymus.${kind}
    ${EndIf}
!macroend

!macro Dissociate extension kind claims
    DeleteRegValue HKCU "${CLASSES}\${extension}\OpenWithProgids" Thymus.${kind}
    DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}\OpenWithProgids"
    ReadRegStr $0 HKCU "${CLASSES}\${extension}" ""
    ${If} $0 == Thymus.${kind}
        DeleteRegValue HKCU "${CLASSES}\${extension}" ""
    ${EndIf}
    DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}"
!macroend

!macro DescribeKind kind description
    WriteRegStr HKCU "${CLASSES}\Thymus.${kind}" "" "${description}"
    WriteRegStr HKCU "${CLASSES}\Thymus.${kind}\DefaultIcon" "" "$INSTDIR\thymus.exe,0"
    WriteRegStr HKCU "${CLASSES}\Thymus.${kind}\shell\open\command" "" '"$INSTDIR\thymus.exe" "%1"'
!macroend

; A running program cannot be deleted.
!macro RemoveProgram
    ${Do}
        Delete "$INSTDIR\thymus.exe"
        ${IfNot} ${FileExists} "$INSTDIR\thymus.exe"
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "Thymus is running. Close it, then click Retry." /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

!macro RefreshExplorer
    System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath $INSTDIR
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    ; The shortcuts start in the user's documents.
    SetOutPath $DOCUMENTS
    CreateShortcut "$SMPROGRAMS\Thymus.lnk" "$INSTDIR\thymus.exe"
    CreateShortcut "$SMPROGRAMS\Thymus command line.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'

    !insertmacro DescribeKind Project "Thymus project"
    !insertmacro DescribeKind Data "Data for Thymus"
    !insertmacro EachExtension Associate
    !insertmacro RefreshExplorer

    WriteRegStr HKCU ${ENTRY} DisplayName Thymus
    WriteRegStr HKCU ${ENTRY} DisplayVersion ${VERSION}
    WriteRegStr HKCU ${ENTRY} DisplayIcon "$INSTDIR\thymus.exe"
    WriteRegStr HKCU ${ENTRY} InstallLocation $INSTDIR
    WriteRegStr HKCU ${ENTRY} UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU ${ENTRY} NoModify 1
    WriteRegDWORD HKCU ${ENTRY} NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    ; File by file, so that whatever the user saved here stays.
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    Delete "$SMPROGRAMS\Thymus.lnk"
    Delete "$SMPROGRAMS\Thymus command line.lnk"

    !insertmacro EachExtension Dissociate
    DeleteRegKey HKCU "${CLASSES}\Thymus.Project"
    DeleteRegKey HKCU "${CLASSES}\Thymus.Data"
    DeleteRegKey HKCU ${ENTRY}
    DeleteRegKey HKCU Software\thymus
    !insertmacro RefreshExplorer
SectionEnd
