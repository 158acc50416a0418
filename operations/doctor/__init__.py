"""The checks of `qinghai doctor`. What the health page also shows is read through console.checkup."""
