' Workbooks that were saved elsewhere.
Option Explicit

Private Const MOST_ERRORS_SEEN As Long = 1000  ' on each sheet, so that no workbook is slow to open

' Saved formulas hold the add-in's full path, which differs from PC to PC.
Public Sub Relink(ByVal book As Workbook)
    Dim sources As Variant, source As Variant, wasSaved As Boolean
    On Error GoTo Failed
    ShowStatus ABOUT_LINKS, ""
    sources = book.LinkSources(xlExcelLinks)
    If Not IsArray(sources) Then Exit Sub
    For Each source In sources
        If IsThisAddIn(source) And LCase$(source) <> LCase$(Application.ThisWorkbook.FullName) Then
            wasSaved = book.Saved
            book.ChangeLink source, Application.ThisWorkbook.FullName, xlLinkTypeExcelLinks
            book.Saved = wasSaved
        End If
    Next
    Exit Sub
Failed:
    If Not IsEmpty(source) Then
        ShowStatus ABOUT_LINKS, "this workbook's formulas link to another PC. Unprotect its sheets, save it and open it again."
    End If
End Sub

' Calc and the web add-in save a formula with no link to this add-in, so it shows #NAME? until it is entered again.
Public Sub EnterAgainIfUnlinked(ByVal book As Workbook)
    Dim sheet As Worksheet, conversation As New Steps
    If IsLinked(book) Then Exit Sub
    For Each sheet In book.Worksheets
        If MayHaveUnknownCall(sheet) Then
            conversation.Converse "arrived"
            Exit Sub
        End If
    Next
End Sub

Private Function IsLinked(ByVal book As Workbook) As Boolean
    Dim sources As Variant, source As Variant
    sources = book.LinkSources(xlExcelLinks)
    If Not IsArray(sources) Then Exit Function
    For Each source In sources
        If IsThisAddIn(source) Then IsLinked = True
    Next
End Function

' Python recognises the calls. This only spares the other workbooks the time that it takes to start.
Private Function MayHaveUnknownCall(ByVal sheet As Worksheet) As Boolean
    Dim cell As Range, seen As Long
    On Error GoTo NoErrors  ' SpecialCells fails if it finds none
    For Each cell In sheet.UsedRange.SpecialCells(xlCellTypeFormulas, xlErrors).Cells
        If CLng(cell.Value2) = xlErrName Then MayHaveUnknownCall = InStr(1, cell.Formula, "REG", vbTextCompare) > 0
        seen = seen + 1
        If MayHaveUnknownCall Or seen = MOST_ERRORS_SEEN Then Exit Function
    Next
NoErrors:
End Function

Private Function IsThisAddIn(ByVal source As String) As Boolean
    Dim ending As String
    ending = "\" & LCase$(Application.ThisWorkbook.Name)
    IsThisAddIn = Right$(Replace(LCase$(source), "/", "\"), Len(ending)) = ending
End Function
