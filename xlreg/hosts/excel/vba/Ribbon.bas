' The ribbon's one callback. A button's tag names its action.
Option Explicit

Public Sub XlregClicked(control As Object)
    Dim conversation As New Steps
    conversation.Converse control.Tag
End Sub
