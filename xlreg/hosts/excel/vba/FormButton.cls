' A control that is added while a form runs has events only through an object such as this.
Option Explicit

Public Place As Long
Public WasPressed As Boolean
Private WithEvents pressable As MSForms.CommandButton
Private owner As Object

Public Sub Watch(ByVal made As Object, ByVal onForm As Object)
    Set pressable = made
    Set owner = onForm
End Sub

Private Sub pressable_Click()
    WasPressed = True
    owner.Hide
End Sub
