"""What can go wrong with a device. Each message names the cause and, where known, the cure."""


class HardwareError(Exception):
    pass


class CameraError(HardwareError):
    pass


class CameraAbsent(CameraError):
    pass


class CameraBusy(CameraError):
    pass


class CameraNotInstalled(CameraError):
    """The camera's libraries are missing or broken; trying again will not help."""


class CameraStalled(CameraError):
    pass


class PanelError(HardwareError):
    pass


class PinBusy(PanelError):
    pass
