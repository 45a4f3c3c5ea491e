"""What each dataset holds and where it is published."""

# ruff: noqa: E501 (a checksum cannot be wrapped)

from dataclasses import dataclass
from urllib.parse import quote


@dataclass(frozen=True)
class Download:
    """A published file: its name here, its addresses in order, and its tables' checksums.

    A checksum is the SHA-256 of `Copy.blocks`, so it judges a table by its content.
    """

    file: str
    addresses: tuple[str, ...]
    checksums: dict[str, str]


GITHUB = "https://raw.githubusercontent.com"
UCI = "https://archive.ics.uci.edu/static/public"
WOU = (
    f"{GITHUB}/Western-OC2-Lab/Student-Performance-and-Engagement-Prediction-eLearning-datasets"
    "/301dcecec46119aea0cac1187962079a546a3ddc"
)
PE = (
    f"{GITHUB}/sanyams0601-lord/student-pe-performance-analysis"
    "/0c45986c0d961eb5145d3d773301fbf7211d2c90"
)


def _single_table(file: str, folder_address: str, checksum: str) -> Download:
    return Download(file, (f"{folder_address}/{quote(file)}",), {file: checksum})


DATASETS = {
    "oulad": [
        Download(
            "anonymisedData.zip",
            (
                "https://ndownloader.figshare.com/files/8606371",
                f"{UCI}/349/open+university+learning+analytics+dataset.zip",
            ),
            {
                "assessments.csv": "9aad8072bd64b3ed29ab583bed0100657f3655cee5bdfddd88ee72b6e19de899",
                "courses.csv": "3c294831570b40ce69b010172a1268e36e4881f1f1c9a5ad88902cf59a13f690",
                "studentAssessment.csv": "05ac3ae53007f25ad1b1dacf355967220cb10bf9876a42f23d20197cf4a1d64b",
                "studentInfo.csv": "77fd79ba61213627c6fd64019edbf367e3028c9c3e16e086244d2ba06e09a8cf",
                "studentRegistration.csv": "0ba10651fc9461569d9f5252fb80158f1cf3377059e39148df05dff480bef0ec",
                "studentVle.csv": "e6c26cd15b0dfefc4d0a67a6f3ec4c7652ae8b2ac9062e1e859170ac959bba3e",
                "vle.csv": "efea9fa1ec2e2eecf7ff2c860e9c44a379702f06267bd9dc3c1bb67cef216d04",
            },
        )
    ],
    "pe": [
        _single_table(
            "student_pe_performance.csv",
            PE,
            "07a99ec6f4ae94b1431ee3a75531f39b722adb54593aea0b0275ee291a50d1ae",
        ),
    ],
    "uci_student": [
        Download(
            "student.zip",
            (f"{UCI}/320/student+performance.zip",),
            {
                "student-mat.csv": "25463499a25a1721e2634a91b04cfddecbf8213a9776212c0bb576c0ebc9b5af",
                "student-por.csv": "efb83802a25a6b5719edc8df69634c270c15da67dcf5b37f6d6845f0c0306b50",
            },
        )
    ],
    "wou": [
        _single_table(
            "Student Performance Prediction-Binary.csv",
            f"{WOU}/Student%20Performance%20Prediction-Binary%20Scenario",
            "5781a0e9ed48c5a6a6674de27c364ba78ede53a0bb81ba74696abf95d6a59274",
        ),
        _single_table(
            "Student Performance Prediction-Multi.csv",
            f"{WOU}/Student%20Performance%20Prediction%20-%20Multiclass%20Case",
            "b2441487825bafd5a8a62802519c9d9ee174e95acbb014a5f702d21ddf1160cc",
        ),
    ],
}
