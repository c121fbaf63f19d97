' Every dialog: the controls of actions/window.py, put on an empty form.
Option Explicit

Private Const SCALING As Double = 1.3  ' points to one of a dialog's own units

Private canvas As Object
Private WithEvents pageList As MSForms.ListBox
Private pressables As New Collection
Private boxes As New Collection
Private pageInView As Long

' The place of the button that was pressed, the page in view and the boxes' texts. Empty after Cancel.
Public Function Answered(ByVal heading As String, ByVal sizes As Variant, ByVal chosen As Long, ByVal specs As Variant) As Variant
    Dim i As Long, made As Object, listener As FormButton, texts As New Collection
    Set canvas = New EmptyForm
    canvas.Caption = heading
    canvas.Width = canvas.Width - canvas.InsideWidth + SCALING * sizes(0)
    canvas.Height = canvas.Height - canvas.InsideHeight + SCALING * sizes(1)
    For i = 0 To UBound(specs, 1)
        Set made = Added(specs(i, 0), specs(i, 5), specs(i, 7), i)
        made.Move SCALING * specs(i, 1), SCALING * specs(i, 2), SCALING * specs(i, 3), SCALING * specs(i, 4)
        made.Tag = CStr(specs(i, 6))
    Next
    If Not pageList Is Nothing Then pageList.ListIndex = chosen
    ShowPage chosen
    Application.ScreenUpdating = True
    canvas.Show
    ' A form that was closed by its cross is unloaded already, and must not be touched.
    For Each listener In pressables
        If listener.WasPressed Then
            For Each made In boxes
                texts.Add made.Text
            Next
            If specs(listener.Place, 0) <> "cancel" Then Answered = Array(listener.Place, pageInView, AsArray(texts))
            Unload canvas
        End If
    Next
End Function

Private Function Added(ByVal kind As String, ByVal words As String, ByVal items As String, ByVal number As Long) As Object
    Dim made As Object, item As Variant, listener As New FormButton
    Select Case kind
        Case "text", "label"
            Set made = canvas.Controls.Add("Forms.Label.1")
            made.Font.Bold = (kind = "label")
            made.Caption = words
        Case "box"
            Set made = canvas.Controls.Add(IIf(items = "", "Forms.TextBox.1", "Forms.ComboBox.1"))
            If items <> "" Then made.MatchEntry = 2  ' so that what is typed is not completed from the list
            made.Text = words
            boxes.Add made
        Case "list"
            Set made = canvas.Controls.Add("Forms.ListBox.1")
            made.IntegralHeight = False
            Set pageList = made
        Case Else
            Set made = canvas.Controls.Add("Forms.CommandButton.1")
            made.Caption = words
            If kind = "default" Then made.Default = True
            If kind = "cancel" Then made.Cancel = True
            listener.Place = number
            listener.Watch made, canvas
            pressables.Add listener
    End Select
    For Each item In Split(items, Chr$(31))
        made.AddItem item
    Next
    Set Added = made
End Function

Private Sub pageList_Change()
    If pageList.ListIndex >= 0 Then ShowPage pageList.ListIndex
End Sub

Private Sub ShowPage(ByVal number As Long)
    Dim made As Object
    pageInView = number
    For Each made In canvas.Controls
        made.Visible = (made.Tag = "-1" Or made.Tag = CStr(number))
    Next
End Sub
