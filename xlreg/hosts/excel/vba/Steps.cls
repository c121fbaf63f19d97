' A button's action is written in Python, which gives these orders one at a time. perform.py is the other end.
Option Explicit

Private Const TITLE As String = "xlreg"

Public Sub Converse(ByVal action As String)
    Dim order As Variant, wasUpdating As Boolean, hadEvents As Boolean, hadAlerts As Boolean
    Dim security As Long, failure As String
    ' Left alone, Esc offers to end the macro, and nothing would then turn Excel's events on again.
    Application.EnableCancelKey = xlDisabled
    wasUpdating = Application.ScreenUpdating
    hadEvents = Application.EnableEvents
    hadAlerts = Application.DisplayAlerts
    security = Application.AutomationSecurity
    Python.ForgetStartFailure
    On Error GoTo Failed
    order = Python.Ask("begin", Array(XLREG_VERSION, action))
    Do Until order(0) = "Done"
        order = Python.Ask("proceed", Attempted(order))
    Loop
    failure = order(1)
Finish:
    On Error GoTo 0
    Application.ScreenUpdating = wasUpdating
    Application.EnableEvents = hadEvents
    Application.DisplayAlerts = hadAlerts
    Application.AutomationSecurity = security
    If failure <> "" Then MsgBox failure, vbExclamation, TITLE
    Exit Sub
Failed:
    failure = Err.Description
    Resume Finish
End Sub

' Python hears of an order that fails, or that Esc stops, so that it can tidy up.
' An order is its name, four arguments, and the key of the action.
Private Function Attempted(ByVal order As Variant) As Variant
    On Error GoTo Failed
    If order(0) <> "Close" Then Application.EnableCancelKey = xlErrorHandler
    Attempted = Array(order(5), "done", Performed(order(0), order(1), order(2), order(3), order(4)))
    Application.EnableCancelKey = xlDisabled
    Exit Function
Failed:
    Application.EnableCancelKey = xlDisabled
    Attempted = Array(order(5), IIf(Err.Number = INTERRUPTED, "interrupted", "failed"), Err.Description)
End Function

Private Function Performed(ByVal what As String, ByVal a As Variant, ByVal b As Variant, ByVal c As Variant, ByVal d As Variant) As Variant
    Dim asked As New FormWindow
    Select Case what
        Case "About": Performed = "Excel " & Application.Version & " build " & Application.Build & ", " & Application.OperatingSystem
        Case "Tell": Application.ScreenUpdating = True: MsgBox a, vbInformation, TITLE
        Case "Window": Performed = asked.Answered(a, b, c, d)
        Case "AskFile": Performed = Application.GetSaveAsFilename(a, b)
        Case "AskRange": Performed = AskedRange(a)
        Case "ActiveBook": If Not ActiveWorkbook Is Nothing Then Performed = ActiveWorkbook.Name
        Case "Describe": Performed = Described(Workbooks(a))
        Case "Selected": If TypeName(Selection) = "Range" Then Performed = Surroundings(Selection)
        Case "Read": Performed = Packed(Application.Range(a))
        Case "Values": Performed = Flat(AsGrid(Application.Range(a).Value2))
        Case "Write": Application.Range(a).Value2 = Unpacked(b)
        Case "Clear": Application.Range(a).ClearContents
        Case "Enter": Enter Application.Range(a), b
        Case "Block": Performed = BlockOf(Application.Range(a)).Address(External:=True)
        Case "Formulas": Performed = FormulasOf(Workbooks(a))
        Case "Names": Performed = NamesOf(Workbooks(a))
        Case "DefineName": Workbooks(a).Names.Add(Name:=b, RefersToR1C1:=c).Comment = d
        Case "DeleteName": Workbooks(a).Names(b).Delete
        Case "Links": Performed = Workbooks(a).LinkSources(xlExcelLinks)
        Case "New": Call Quiet: Performed = Workbooks.Add(a).Name
        Case "Open": Call Quiet: Performed = Opened(a).Name
        Case "CopySheets": CopySheets Workbooks(a), Workbooks(b)
        Case "RenameSheet": Workbooks(a).Sheets(b).Name = c
        Case "MoveSheet": Workbooks(a).Sheets(b).Move Before:=Workbooks(a).Sheets(c)
        Case "DeleteSheet": Call Quiet: Workbooks(a).Sheets(b).Delete
        Case "SaveCopy": Call Quiet: Workbooks(a).SaveCopyAs b
        Case "Close": Workbooks(a).Close b
        Case Else: Err.Raise REFUSED, , "There is no order called " & what
    End Select
End Function

' Until the action ends.
Private Sub Quiet()
    Application.ScreenUpdating = False
    Application.EnableEvents = False
    Application.DisplayAlerts = False
End Sub

' The addresses that the user picked, or Empty.
Private Function AskedRange(ByVal prompt As String) As Variant
    Dim reply As Variant
    reply = Array(Application.InputBox(prompt, TITLE, "", Type:=8))  ' holds a Range and Cancel's False alike
    If IsObject(reply(0)) Then AskedRange = AddressesOf(reply(0))
End Function

Private Function AddressesOf(ByVal picked As Range) As Variant
    Dim addresses As New Collection, block As Range
    For Each block In picked.Areas
        addresses.Add block.Address(External:=True)
    Next
    AddressesOf = AsArray(addresses)
End Function

' Left to itself, Workbooks.Open enables a file's macros, whatever the Trust Center says.
Private Function Opened(ByVal filePath As String) As Workbook
    Application.AutomationSecurity = msoAutomationSecurityByUI
    Set Opened = Workbooks.Open(filePath, UpdateLinks:=0, IgnoreReadOnlyRecommended:=True)
End Function

Private Function Described(ByVal book As Workbook) As Variant
    Dim sheetNames As New Collection, hiddenNames As New Collection, tables As New Collection
    Dim sheet As Object, table As ListObject
    For Each sheet In book.Sheets
        sheetNames.Add sheet.Name
        If sheet.Visible <> xlSheetVisible Or TypeName(sheet) <> "Worksheet" Then hiddenNames.Add sheet.Name
    Next
    For Each sheet In book.Worksheets
        For Each table In sheet.ListObjects
            If table.ShowHeaders Then tables.Add table.Range.Address(External:=True)
        Next
    Next
    Described = Array(book.FileFormat, book.ProtectStructure, AsArray(sheetNames), book.FullName, AsArray(hiddenNames), AsArray(tables))
End Function

Private Function Surroundings(ByVal picked As Range) As Variant
    Dim used As Range, region As Range
    Set used = picked.Worksheet.UsedRange
    ' CurrentRegion fails on a protected sheet.
    If picked.Worksheet.ProtectContents Then Set region = ActiveCell Else Set region = ActiveCell.CurrentRegion
    Surroundings = Array(AddressesOf(picked), region.Address(External:=True), used.Address(External:=True))
End Function

' Late bound, here and below: an Excel without spills could not compile the module otherwise.
Private Sub Enter(ByVal target As Object, ByVal formulaText As String)
    If target.HasArray Then ReplaceArray target, formulaText Else target.Formula2 = formulaText
End Sub

' No cell of an array of fixed size can be changed alone.
Private Sub ReplaceArray(ByVal target As Object, ByVal formulaText As String)
    Dim block As Range, oldText As String, code As Long, cause As String
    Set block = target.CurrentArray
    oldText = target.FormulaArray
    On Error GoTo PutBack
    block.ClearContents
    target.Formula2 = formulaText
    Exit Sub
PutBack:
    code = Err.Number
    cause = Err.Description
    If Not target.HasFormula Then block.FormulaArray = oldText
    Err.Raise code, , cause
End Sub

' All the cells that one formula fills.
Private Function BlockOf(ByVal anchor As Object) As Range
    Set BlockOf = anchor
    If anchor.HasSpill Then
        Set BlockOf = anchor.SpillParent.SpillingToRange
    ElseIf anchor.HasArray Then
        Set BlockOf = anchor.CurrentArray
    End If
End Function

Private Function FormulasOf(ByVal book As Workbook) As Variant
    Dim found As New Collection, sheet As Object
    For Each sheet In book.Worksheets
        CheckSize sheet.UsedRange
        found.Add Array(sheet.UsedRange.Address(External:=True), Flat(AsGrid(sheet.UsedRange.Formula2)))
    Next
    FormulasOf = AsArray(found)
End Function

Private Function NamesOf(ByVal book As Workbook) As Variant
    Dim found As New Collection, defined As Object
    For Each defined In book.Names
        found.Add Array(defined.Name, defined.RefersTo)
    Next
    NamesOf = AsArray(found)
End Function

Private Sub CopySheets(ByVal source As Workbook, ByVal target As Workbook)
    source.Worksheets.Copy After:=target.Sheets(target.Sheets.Count)
    ' Sheets that are copied together stay grouped, and an edit would change them all.
    ActiveSheet.Select
End Sub
