/*
 * Well-known modules and their packages on PyPI. Nothing is guessed: a stranger may own the package
 * that has a module's name. Model-written, from each project's own install instructions.
 */
#include "env_probe/detect/python/python_modules.h"

#include <string.h>

static const char same_name[] =
    "accelerate aiofiles aiohttp alembic altair anthropic anyio arrow astropy asyncpg backoff "
    "bcrypt black bokeh boto3 botocore build cachetools celery certifi cffi chardet chess click "
    "colorama coverage cryptography cvxpy dask datasets dill django duckdb einops fastapi "
    "filelock flake8 flask geopandas gunicorn gymnasium h5py httpx hypothesis imageio isort jax "
    "jinja2 joblib jsonschema keras librosa lightgbm loguru lxml markdown matplotlib mpmath "
    "msgpack mypy networkx nltk nox numba numpy onnx onnxruntime openai openpyxl orjson packaging "
    "pandas paramiko pdfplumber pexpect playwright plotly polars psutil pyarrow pydantic pygame "
    "pygments pylint pymongo pyparsing pypdf pytesseract pytest pytz rdflib redis regex reportlab "
    "requests rich ruff safetensors scapy scipy seaborn selenium setuptools shapely six soundfile "
    "spacy sphinx sqlalchemy starlette statsmodels streamlit sympy tabulate tenacity tensorflow "
    "tiktoken tokenizers toml tomli tomlkit torch torchaudio torchvision tornado tox tqdm "
    "transformers twine typer urllib3 uvicorn virtualenv websockets werkzeug wheel xarray xgboost "
    "xlrd xlsxwriter xmltodict zstandard faker freezegun marshmallow mock peewee pendulum "
    "platformdirs psycopg pymysql responses simplejson structlog termcolor ujson unidecode";

static const struct {
    const char *module, *package;
} renamed[] = {
    {"Bio", "biopython"},
    {"Crypto", "pycryptodome"},
    {"Cython", "cython"},
    {"IPython", "ipython"},
    {"OpenSSL", "pyopenssl"},
    {"PIL", "pillow"},
    {"PyPDF2", "pypdf2"},
    {"attr", "attrs"},
    {"bs4", "beautifulsoup4"},
    {"cv2", "opencv-python-headless"},
    {"dateutil", "python-dateutil"},
    {"distutils", "setuptools"},
    {"dns", "dnspython"},
    {"docx", "python-docx"},
    {"dotenv", "python-dotenv"},
    {"elftools", "pyelftools"},
    {"fitz", "pymupdf"},
    {"git", "gitpython"},
    {"grpc", "grpcio"},
    {"huggingface_hub", "huggingface-hub"},
    {"jwt", "pyjwt"},
    {"nacl", "pynacl"},
    {"pptx", "python-pptx"},
    {"psycopg2", "psycopg2-binary"},
    {"pydantic_settings", "pydantic-settings"},
    {"pytest_asyncio", "pytest-asyncio"},
    {"pytest_cov", "pytest-cov"},
    {"pytest_mock", "pytest-mock"},
    {"sentence_transformers", "sentence-transformers"},
    {"serial", "pyserial"},
    {"skimage", "scikit-image"},
    {"sklearn", "scikit-learn"},
    {"slugify", "python-slugify"},
    {"tomli_w", "tomli-w"},
    {"typing_extensions", "typing-extensions"},
    {"yaml", "pyyaml"},
    {"z3", "z3-solver"},
    {"zmq", "pyzmq"},
};

const char *python_package_of(const char *module) {
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (strcmp(renamed[i].module, module) == 0)
            return renamed[i].package;
    return text_among(module, same_name) ? module : NULL;
}

const char *python_package_of_program(const char *program) {
    static const struct {
        const char *programs, *package;
    } others[] = {
        {"py.test", "pytest"},        {"uvx", "uv"},
        {"django-admin", "django"},   {"sphinx-build", "sphinx"},
        {"pip-compile", "pip-tools"}, {"pyproject-build", "build"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (text_among(program, others[i].programs))
            return others[i].package;
    return text_among(program,
                      "alembic bandit black celery codespell coverage cython flake8 flask "
                      "gunicorn hatch ipython isort jupyter maturin mkdocs mypy nox pdm pipenv "
                      "pipx poetry pre-commit pycodestyle pyflakes pylint pyright pytest ruff "
                      "streamlit tox twine uv uvicorn virtualenv yamllint")
               ? program
               : NULL;
}

const char *python_module_of(const char *package) {
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (span_is_any_case(span_of(package), renamed[i].package) &&
            !text_among(package, same_name) && strcmp(package, renamed[i].module) != 0)
            return renamed[i].module;
    return NULL;
}
